"""Agreement with people's marks: essays, short answers and summaries."""

import re
from itertools import cycle

import numpy as np
from common import arguments, records, row, timed
from scipy.stats import pearsonr
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import RidgeCV
from sklearn.metrics import cohen_kappa_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

import eigentext as et
from eigentext.text.sentences import sentences


def grouped(items, key):
    groups = {}
    for item in items:
        groups.setdefault(item[key], []).append(item)
    return groups


def column(items, name):
    return [item[name] for item in items]


def kappa(first, second):
    first, second = np.rint(first).astype(int), np.rint(second).astype(int)
    labels = np.arange(min(first.min(), second.min()), max(first.max(), second.max()) + 1)
    return float(cohen_kappa_score(first, second, labels=labels, weights="quadratic"))


def r(first, second):
    return float(pearsonr(first, second)[0])


def lsa(texts):
    weighting = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    return make_pipeline(weighting, TruncatedSVD(100, random_state=0), Normalizer()).fit(texts)


def lengths(texts):
    words = np.array([len(text.split()) + 1.0 for text in texts])
    return np.column_stack([np.log(words), np.sqrt(words)])


def ridge(features, scores, unseen):
    """The peers' regression, with its penalty chosen by leave-one-out."""
    model = RidgeCV(np.logspace(-2, 3, 11)).fit(features, scores)
    return model.predict(unseen).clip(min(scores), max(scores))


def our_marks(graded, scores, texts):
    return et.Grader(et.Space.train(graded)).fit(graded, scores).predict(texts)


def lsa_marks(graded, scores, texts):
    model = lsa(graded)
    known, unseen = (np.hstack([model.transform(own), lengths(own)]) for own in (graded, texts))
    return ridge(known, scores, unseen)


def length_marks(graded, scores, texts):
    return ridge(lengths(graded), scores, lengths(texts))


def essays(data):
    row("asap prompt", "ours", "LSA + length", "length", "two raters")
    table, seconds = [], np.zeros(3)
    for prompt, own in grouped(records(data / "asap", "essays"), "prompt").items():
        kappas = np.zeros(3)
        for fold, test in grouped(own, "fold").items():
            train = [essay for essay in own if essay["fold"] != fold]
            given = column(train, "text"), column(train, "score"), column(test, "text")
            for place, method in enumerate((our_marks, lsa_marks, length_marks)):
                spent, marks = timed(lambda method=method, given=given: method(*given))
                kappas[place] += kappa(column(test, "score"), marks) / 5
                seconds[place] += spent
        table.append([*kappas, kappa(column(own, "rater1"), column(own, "rater2"))])
        row(prompt, *table[-1])
    row("mean", *np.mean(table, axis=0))
    row("seconds", *seconds, "")


def few_graded(data, draws=10, size=200):
    """Classes drawn at random. The space comes from the class, as in `eigentext grade`."""
    found = {}
    for own in grouped(records(data / "asap", "essays"), "prompt").values():
        for draw in range(draws):
            rng = np.random.default_rng(draw)
            pupils = [own[place] for place in rng.permutation(len(own))[:size]]
            texts, scores = (np.array(column(pupils, name), object) for name in ("text", "score"))
            space = et.textbook_space({"text": text} for text in texts)
            suggested = [int(one.id) - 1 for one in et.grade_first(space, texts, 40)]
            for count in (10, 20, 40):
                kappas = []
                for chosen in (suggested[:count], np.arange(count)):
                    rest = np.setdiff1d(np.arange(size), chosen)
                    given, truth = (texts[chosen], list(scores[chosen])), list(scores[rest])
                    if len(set(given[1])) == 1:
                        kappas.append(0)
                        continue
                    kappas.append(kappa(truth, et.Grader(space).fit(*given).predict(texts[rest])))
                kappas.append(kappa(truth, length_marks(*given, texts[rest])))
                found.setdefault(count, []).append(kappas)
    row("graded essays", "ours, suggested", "ours, at random", "length, at random")
    for count, kappas in found.items():
        row(count, *np.mean(kappas, axis=0))


def flags(data, most_graded, count=100):
    """Real essays of the first fold, and the best of them spoiled in each way."""
    prompts, found = grouped(records(data / "asap", "essays"), "prompt"), {}
    rng, news = np.random.default_rng(0), column(records(data / "lee", "background"), "text")
    for prompt, own in prompts.items():
        train = [essay for essay in own if essay["fold"]][:most_graded]
        test = [essay for essay in own if not essay["fold"]]
        best = column(sorted(test, key=lambda essay: -essay["score"])[:count], "text")
        graded, scores = column(train, "text"), column(train, "score")
        space = et.Space.train(graded)
        grader = et.Grader(space).fit(graded, scores)
        others = [text for key in prompts if key != prompt for text in column(prompts[key], "text")]
        others = [others[place] for place in rng.permutation(len(others))[: len(best)]]
        kinds = {
            "real essays": column(test, "text"),
            "on another prompt": others,
            "news stories": news[:count],
            "copied from a graded one": graded[1:count],
            "written out twice": [f"{text} {text}" for text in best],
            "padded with another": [f"{a} {b}" for a, b in zip(best, others, strict=True)],
            "padded with a graded one": [f"{a} {b}" for a, b in zip(best, cycle(graded))],
            "padded with news": [f"{a} {b}" for a, b in zip(best, news, strict=False)],
            "words shuffled": [" ".join(rng.permutation(text.split())) for text in best],
            "keyword list": [
                ", ".join(rng.permutation(space.vocabulary[:300])[:200]) for _ in best
            ],
        }
        for kind, texts in kinds.items():
            high = np.quantile(scores, 0.75)
            found.setdefault(kind, []).extend(
                (bool(one.flags), one.score > high, one.unflagged > high)
                for one in grader.grade(texts)
            )
    row(
        f"with {most_graded or 'all'} graded",
        "flagged",
        "mark above the upper quartile",
        "the same without flags",
    )
    for kind, outcomes in found.items():
        row(kind, *np.mean(outcomes, axis=0))


def short_answers(data, wikipedia):
    questions = {one["_id"]: one for one in records(data / "mohler", "questions")}
    answers = records(data / "mohler", "answers")
    texts, scores = column(answers, "text"), column(answers, "score")
    references = [questions[answer["question"]]["references"] for answer in answers]
    known = texts + [text for one in questions.values() for text in one["references"]]
    row("mohler", "r")
    spaces = {"the answers": et.Space.train(known)} | wikipedia
    for name, space in spaces.items():
        row(f"ours, space from {name}", r(et.score_answers(space, texts, references), scores))
    rubrics = {
        id: et.Rubric([et.Point(one["references"])], question=one["text"])
        for id, one in questions.items()
    }
    sheet = et.answer_sheet(et.Background(), answers, rubrics)
    row("ours, given the question too", r(column(sheet.rows, "score"), scores))
    alone = {}
    for id, own in grouped(answers, "question").items():
        rows = et.answer_sheet(et.Background(), own, {id: rubrics[id]}).rows
        alone |= {one["id"]: one["score"] for one in rows}
    row("the same, space from one class", r([alone[one["_id"]] for one in answers], scores))
    model = lsa(known)
    cosines = model.transform(texts) * model.transform([own[0] for own in references])
    row("LSA", r(cosines.sum(axis=1), scores))
    row("two graders", r(column(answers, "rater1"), column(answers, "rater2")))
    row("verdict", "answers", "mean mark of 5")
    for verdict, rows in grouped(
        [{**ours, "mark": mark} for ours, mark in zip(sheet.rows, scores, strict=True)], "verdict"
    ).items():
        row(verdict, len(rows), float(np.mean(column(rows, "mark"))))
    negations(spaces["the answers"], [one["references"][0] for one in questions.values()])


def negations(space, references):
    """Each reference answer, denied in two ways."""
    ways = {
        "not after the first auxiliary": lambda text: re.sub(
            r"\b(is|are|can|does|do|will|has|have)\b", r"\1 not", text, count=1
        ),
        "It is not true that": lambda text: f"It is not true that {text}",
    }
    row("denied by", "answers", "still right")
    for name, deny in ways.items():
        verdicts = [
            et.check_answers(space, [deny(text)], et.Rubric([text]))[0].verdict
            for text in references
            if deny(text) != text
        ]
        row(name, len(verdicts), sum(v in ("right", "probably right") for v in verdicts))


def tracing(data, count=200):
    """Real summaries, each with a last sentence taken from a summary of another source."""
    sources = {one["_id"]: one["text"] for one in records(data / "commonlit", "sources")}
    groups = grouped(records(data / "commonlit", "summaries"), "source")
    texts = {id: column(own, "text")[:count] for id, own in groups.items()}
    space = et.textbook_space(
        {"text": t} for own in (sources.values(), *texts.values()) for t in own
    )
    real, planted, traced = [], [], []
    for id, other in zip(texts, np.roll(list(texts), 1), strict=True):
        pairs = zip(texts[id], texts[other], strict=True)
        spoiled = [f"{own}\n\n{sentences(foreign)[0]}" for own, foreign in pairs]
        for feedback in et.check_summaries(space, spoiled, sources[id]):
            *own, last = (one.problem == "irrelevant" for one in feedback.sentences)
            real += own
            planted.append(last)
        for essay in et.trace_sources(space, texts[id], sources):
            traced += [(one.source == id, not one.source) for one in essay.sentences]
    row("called irrelevant: planted, real", np.mean(planted), np.mean(real))
    right, none = np.mean(traced, axis=0)
    row("traced to its source, to none, to another", right, none, 1 - right - none)


def summaries(data):
    sources = {one["_id"]: one["text"] for one in records(data / "commonlit", "sources")}
    every = records(data / "commonlit", "summaries")
    row("commonlit source", "feedback, no marks", "grader, from the others", "words", "log words")
    table = []
    for id, own in grouped(every, "source").items():
        texts, content = column(own, "text"), column(own, "content")
        sheet = et.summary_sheet(et.Background(), own, {id: sources[id]})
        train = [one for one in every if one["source"] != id]
        marks = our_marks(column(train, "text"), column(train, "content"), texts)
        logs, roots = lengths(texts).T
        table.append([r(x, content) for x in (column(sheet.rows, "score"), marks, roots**2, logs)])
        row(id, *table[-1])
    row("mean", *np.mean(table, axis=0))


if __name__ == "__main__":
    options = arguments(__doc__, only="essays,few,flags,answers,summaries,tracing", wikipedia="")
    outside = {"Wikipedia": et.Space.load(options.wikipedia)} if options.wikipedia else {}
    parts = {
        "essays": essays,
        "few": few_graded,
        "flags": lambda data: [flags(data, most) for most in (20, None)],
        "answers": lambda data: short_answers(data, outside),
        "summaries": summaries,
        "tracing": tracing,
    }
    for part in options.only.split(","):
        parts[part](options.data)
