"""Rich features that come from the words of a kept phrase, and from its document."""

from keyx_spark.kernels import Array, kernel
from keyx_spark.methods.cascade.columns import log_byte, share_byte
from keyx_spark.text import gap, role, shape


@kernel
def describe_words(
    tokens: Array, words: Array, terms: Array, word_rows: Array, phrases: Array, rows: Array
) -> None:
    """Fill in the rows from the occurrence of each phrase that is shown."""
    for i in range(len(phrases)):
        phrase, row = phrases[i], rows[i]
        head, tail = tokens[phrase.token], tokens[phrase.token + phrase.length - 1]
        rarest, content, shapes = 1 << 30, 0, 0
        strength = pagerank = positionrank = coreness = clustering = 0
        row.least_frequency = row.least_nominal = 255
        for j in range(phrase.token, phrase.token + phrase.length):
            token = tokens[j]
            word = words[token.word]
            shapes |= word.shape
            row.letters = min(row.letters + word.length, 255)
            row.minor += token.role == role.MINOR
            if token.term < 0:
                continue
            count, known = terms[token.term].count, word_rows[token.term]
            rarest, content = min(rarest, count), content + 1
            strength, pagerank = strength + known.strength, pagerank + known.pagerank
            positionrank += known.positionrank
            coreness, clustering = coreness + known.coreness, clustering + known.clustering
            row.sigma = max(row.sigma, known.sigma)
            row.word_position = max(row.word_position, known.position)
            row.acronym |= known.acronym
            row.least_frequency = min(row.least_frequency, word.frequency)
            row.most_frequency = max(row.most_frequency, word.frequency)
            row.least_nominal = min(row.least_nominal, word.noun + word.name + word.adjective)
            if phrase.token < j < phrase.token + phrase.length - 1:
                row.inner_verb = max(row.inner_verb, word.verb)
                row.inner_participle = max(row.inner_participle, word.participle)
        whole = 255 * content
        row.strength, row.pagerank = share_byte(strength, whole), share_byte(pagerank, whole)
        row.positionrank = share_byte(positionrank, whole)
        row.coreness, row.clustering = share_byte(coreness, whole), share_byte(clustering, whole)
        row.rarest_count = log_byte(rarest)
        row.cohesion = share_byte(min(phrase.count, rarest), rarest)
        row.hyphenated = shapes & shape.HYPHENATED != 0
        row.digits = shapes & (shape.HAS_DIGIT | shape.HAS_SYMBOL) != 0
        row.has_acronym = phrase.has_acronym

        first, last = words[head.word], words[tail.word]
        row.first_frequency, row.last_frequency = first.frequency, last.frequency
        row.first_name, row.first_adjective = first.name, first.adjective
        row.first_participle, row.first_adverb = first.participle, first.adverb
        row.last_name, row.last_adjective, row.last_verb = last.name, last.adjective, last.verb
        row.last_adverb = last.adverb
        row.last_letters, row.last_hyphenated = last.length, last.shape & shape.HYPHENATED != 0
        if head.term >= 0:
            row.first_capital = word_rows[head.term].capitalised
            row.first_cohesion = share_byte(phrase.count, max(phrase.count, terms[head.term].count))
        if tail.term >= 0:
            row.last_capital = word_rows[tail.term].capitalised
            row.last_cohesion = share_byte(phrase.count, max(phrase.count, terms[tail.term].count))


@kernel
def describe_documents(
    tokens: Array,
    token_first: Array,
    words: Array,
    terms: Array,
    phrases: Array,
    first: Array,
    rows: Array,
) -> None:
    """Fill in where each phrase stands, and the kind of text, such as news with its names."""
    for document in range(len(first) - 1):
        start, end = token_first[document], token_first[document + 1]
        title_end = lead_end = end
        sentences = content = names = frequency = title_length = 0
        for i in range(start, end):
            token = tokens[i]
            if token.gap & gap.SENTENCE:
                sentences += 1
                title_end = i if sentences == 2 else title_end
                lead_end = i if sentences == 3 else lead_end
            if token.role == role.CONTENT:
                content += 1
                title_length += sentences == 1
                names += token.plain_case & words[token.word].shape & shape.CAPITALISED
                frequency += words[token.word].frequency
        # Coarse, so that the trees cannot tell one training document from another by them.
        sentence_length = log_byte((end - start) // max(sentences, 1)) // 7
        name_density = log_byte(share_byte(names, content)) // 10
        usual_frequency = share_byte(frequency, 255 * content) // 4
        for i in range(first[document], first[document + 1]):
            row, position = rows[i], phrases[i].first_token
            row.title, row.lead = position < title_end, position < lead_end
            in_title = 0
            for j in range(phrases[i].token, phrases[i].token + phrases[i].length):
                in_title += tokens[j].term < 0 or terms[tokens[j].term].position <= title_length
            row.title_words = share_byte(in_title, phrases[i].length)
            row.position_share = share_byte(position - start, end - start)
            row.sentence_length, row.name_density = sentence_length, name_density
            row.usual_frequency = usual_frequency
