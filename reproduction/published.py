"""The published figures, in percent. A triple is precision, recall and F1."""

# Duari and Bhatnagar, "Complex Network based Supervised Keyword Extractor".
CLASSIFIERS = {
    "XGB": "xgboost",
    "NB": "naive-bayes",
    "NB-B": "bagged-naive-bayes",
    "NB-A": "adaboost-naive-bayes",
}
CROSS_VALIDATED = {
    "XGB": (75.39, 79.93, 77.59),
    "NB": (72.4, 49.71, 58.95),
    "NB-B": (72.41, 49.71, 58.95),
    "NB-A": (72.2, 53.42, 61.41),
}
# (table, corpus, classifier)
KEYWORDS = {
    (3, "hulth2003", "XGB"): (49.8, 83.5, 60.7),
    (3, "hulth2003", "NB"): (52.8, 60.6, 50.1),
    (3, "hulth2003", "NB-B"): (52.8, 60.5, 50.1),
    (3, "hulth2003", "NB-A"): (52.4, 63.5, 51.8),
    (3, "semeval2010", "XGB"): (46.2, 49.0, 46.4),
    (3, "semeval2010", "NB"): (46.4, 36.5, 39.5),
    (3, "semeval2010", "NB-B"): (46.4, 36.5, 39.5),
    (3, "semeval2010", "NB-A"): (45.2, 39.2, 40.6),
    (4, "krapivin2009", "XGB"): (21.6, 66.5, 30.9),
    (4, "krapivin2009", "NB-A"): (26.2, 61.7, 34.9),
    (4, "www", "XGB"): (14.0, 81.8, 23.1),
    (4, "www", "NB-A"): (24.0, 66.3, 33.1),
    (4, "kdd", "XGB"): (13.6, 78.1, 22.3),
    (4, "kdd", "NB-A"): (24.3, 70.6, 33.8),
    (5, "marujo2012", "XGB"): (58.3, 42.0, 45.2),
    (5, "marujo2012", "NB-A"): (67.4, 29.8, 37.0),
}
# (table, corpus, classifier, k)
KEYPHRASES = {
    (6, "hulth2003", "XGB", 10): (52.5, 65.1, 54.7),
    (6, "hulth2003", "NB-A", 10): (49.3, 60.6, 51.1),
    (7, "kdd", "XGB", 5): (26.9, 49.7, 33.3),
    (7, "kdd", "NB-A", 5): (27.5, 50.9, 34.1),
    (7, "www", "XGB", 5): (30.3, 52.3, 36.6),
    (7, "www", "NB-A", 5): (30.3, 52.0, 36.5),
    (8, "krapivin2009", "XGB", 5): (28.1, 29.8, 27.7),
    (8, "krapivin2009", "NB-A", 5): (27.2, 28.6, 26.7),
    (9, "semeval2010", "XGB", 10): (38.5, 25.6, 30.3),
    (9, "semeval2010", "NB-A", 10): (36.0, 24.0, 28.3),
    (9, "semeval2010", "XGB", 15): (30.0, 29.9, 29.5),
    (9, "semeval2010", "NB-A", 15): (28.6, 28.4, 28.1),
    (10, "marujo2012", "XGB", 30): (83.4, 43.1, 53.8),
    (10, "marujo2012", "NB-A", 30): (80.81, 33.36, 44.64),
    (10, "marujo2012", "XGB", 10): (92.86, 25.62, 38.33),
    (10, "marujo2012", "NB-A", 10): (92.91, 25.55, 38.21),
}
# corpus: k, the mean and deviation of Table 11, and the best rival in Tables 6 to 10 with its F1
BOOTSTRAP = {
    "hulth2003": (10, 54.7325, 0.7697, "TextRank", 36.2),
    "www": (5, 36.553, 0.6432, "CeKE", 28.4),
    "kdd": (5, 33.2905, 0.8523, "CeKE", 28.0),
    "semeval2010": (10, 30.343, 0.8322, "HUMB", 26.0),
    "krapivin2009": (5, 27.6609, 0.4156, "RVA", 32.06),
    "marujo2012": (30, 59.5079, 0.8096, "Boudin", 18.2),
}
# Table 12: keywords predicted, and how many match the gold.
REVIEW_ID = "art_and_culture-20925876"
REVIEW = {"English": (47, 29), "Hindi": (55, 29)}
REVIEW_IN_BOTH = 20
# Table 13: keywords predicted.
ASSAMESE = {"animation": 28, "capitalism": 30, "computer": 19, "film": 24, "SolarSystem": 49}

# Chen, Miao and Zhang, "A Graph-Based Keyphrase Extraction Model with Three-Way Decision".
# corpus: its table, the number of words, and the best Th
THREE_WAY_SETTINGS = {"hulth2003": (3, 25, 0.1), "krapivin2009": (4, 10, 0.4)}
THRESHOLDS = {
    "hulth2003": {
        0.1: (43.92, 63.28, 51.85),
        0.2: (43.2, 62.25, 51.01),
        0.3: (42.62, 61.4, 50.31),
        0.4: (42.9, 61.81, 50.65),
    },
    "krapivin2009": {
        0.1: (27.57, 29.69, 28.6),
        0.2: (39.07, 42.07, 40.52),
        0.3: (41.78, 44.99, 43.32),
        0.4: (42.08, 45.31, 43.64),
    },
}
# Table 5: F1 on hulth2003 and on krapivin2009.
METHODS = {
    "degext": (18.22, 13.34),
    "textrank": (18.37, 13.72),
    "kcore": (43.41, 22.7),
    "positionrank": (50.41, 37.07),
    "three-way": (51.85, 43.64),
}
