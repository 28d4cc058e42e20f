"""Languages, words, sentences, stems and stop words."""
