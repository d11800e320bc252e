"""What a short text affirms and denies. A space cannot tell: "not" is a stop word."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache

from eigentext.text.analysis import Analysis
from eigentext.text.folding import fold

# Words that deny a whole clause, as folded. English "not" does so only after an auxiliary.
_DENIALS = {
    "english": """never cannot cant dont doesnt didnt isnt arent wasnt werent wont wouldnt couldnt
        shouldnt hasnt havent untrue myth hardly scarcely seldom nt""",
    "french": "pas jamais",
    "german": "nicht nie niemals",
    "spanish": "no nunca jamas",
    "portuguese": "nao nunca jamais",
    "italian": "non mai",
    "dutch": "niet nooit",
    "swedish": "inte aldrig",
    "danish": "ikke aldrig",
    "norwegian": "ikke aldri",
    "polish": "nie",
    "russian": "не",
}
# Words that deny only what follows them.
_EXCLUSIONS = {
    "english": "not no non none nothing nobody neither without lack lacks lacking unable",
    "french": "sans aucun aucune",
    "german": "kein keine keinen keiner keinem ohne",
    "spanish": "sin ningun ninguna",
    "portuguese": "sem nenhum nenhuma",
    "italian": "senza nessun nessuna",
    "dutch": "geen zonder",
    "swedish": "ingen inget inga utan",
    "danish": "ingen intet uden",
    "norwegian": "ingen intet uten",
    "polish": "bez",
    "russian": "нет без",
}
_AUXILIARIES = "is are was were do does did can could will would should must has have had"
_EXCLUDING_PAIRS = {
    *(("rather", "than"), ("instead", "of")),
    *(("fail", "to"), ("fails", "to"), ("failed", "to")),
}
_NOT_NEGATIONS = {("not", "only"), ("not", "just"), ("no", "matter"), ("no", "doubt")}
_BOUNDS = {(no, side, "than") for no in ("no", "not") for side in ("more", "less", "fewer")}
_IMPLIED = frozenset(["avoid", "prevent", "omit", "absent", "miss", "stop", "elimin"])  # stems
_TURNS = ("but", "because", "since", "however")
_JOINTS = """and or but because while whereas although though however so if unless until when which
    where since except mais et aber und sondern pero y"""
# What follows one of these is denied up to the end of its sentence, however many clauses it has.
_REJECTION = re.compile(
    r"\b(?:(?:is\s+not|isn['’]?t|['’]s\s+not)\s+(?:true|correct|right|the\s+case)"
    r"|false|wrong|untrue|incorrect|a\s+myth|do(?:\s+not|n['’]?t)\s+(?:think|believe))\s+that\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)")
_CLAUSE_END = re.compile(r"[.,;:!?()\n。，；]")
_NEGATIVE_PREFIXES = ("un", "in", "im", "ir", "il", "non", "dis")
_OPPOSITES = """increase/decrease increase/reduce rise/fall more/less more/fewer most/least
    higher/lower high/low highest/lowest larger/smaller bigger/smaller greater/smaller
    largest/smallest faster/slower fast/slow longer/shorter before/after above/below true/false
    positive/negative maximum/minimum hotter/colder hot/cold stronger/weaker attract/repel
    gain/lose absorb/release expand/contract inside/outside possible/impossible same/different
    same/faster same/slower same/higher same/lower same/larger same/smaller same/bigger"""


@dataclass(slots=True)
class Clause:
    """Attributes:
    terms: Its terms, and those of its stop words that have an opposite.
    negated: The terms that follow a negation.
    denied: Whether its verb is negated.
    rejected: Whether it stands after words such as "it is not true that".
    """

    terms: Counter[str] = field(default_factory=Counter)
    negated: set[str] = field(default_factory=set)
    denied: bool = False
    rejected: bool = False


@dataclass(frozen=True, slots=True)
class Statement:
    """Attributes:
    terms: Its terms in order, each with its spelling.
    words: All its words, folded, stop words too.
    reply: "yes" or "no" if it opens with one.
    """

    terms: dict[str, str]
    words: list[str]
    clauses: list[Clause]
    reply: str


def read_statement(text: str, analysis: Analysis) -> Statement:
    rejections = {match.end() for match in _REJECTION.finditer(text)}
    text = _REJECTION.sub(lambda match: " " * len(match[0]), text)
    found = analysis.words(text)
    spellings = [text[word.start : word.end] for word in found]
    words = [word.replace("'", "") for word in fold(spellings)]
    denials, exclusions, auxiliaries, joints, opposites = _lists(analysis)
    terms: dict[str, str] = {}
    clauses, negating, end = [Clause()], False, 0
    for place, (word, (term, start, stop)) in enumerate(zip(words, found, strict=True)):
        rejects = bool(rejections) and not rejections.isdisjoint(range(end, start + 1))
        if rejects or word in joints or _CLAUSE_END.search(text, end, start):
            goes_on = clauses[-1].rejected and not _SENTENCE_END.search(text, end, start)
            clauses.append(Clause(rejected=rejects or (goes_on and word not in _TURNS)))
            negating = False
        clause, pair, end = clauses[-1], tuple(words[place : place + 2]), stop
        if pair in _NOT_NEGATIONS or tuple(words[place : place + 3]) in _BOUNDS:
            continue
        if word in denials or word in exclusions or pair in _EXCLUDING_PAIRS:
            negating = not negating
            if word == "without" and not negating:  # "cannot grow without light"
                clause.negated.clear()
            follows_verb = word == "not" and place > 0 and words[place - 1] in auxiliaries
            clause.denied = negating and (word in denials or follows_verb)
        elif term or word in opposites:
            clause.terms[term or word] += 1
            if negating:
                clause.negated.add(term or word)
            if term:
                terms.setdefault(term, spellings[place].lower())
    for clause in clauses:
        if clause.denied and not clause.negated:  # "plants do not", or a German "nicht"
            clause.negated = set(clause.terms)
    opening = re.match(r"\W*(yes|no|true|false)\s*(?:[^\w\s]|$|(?:it|they|because)\b)", text, re.I)
    reply = "" if not opening else "yes" if opening[1].lower() in ("yes", "true") else "no"
    return Statement(terms, words, [clause for clause in clauses if clause.terms], reply)


def compare_claims(
    expected: Statement, given: Statement, analysis: Analysis
) -> tuple[set[str], set[str]]:
    """The expected terms that `given` contradicts, and those it affirms by denying an opposite."""
    opposites = _lists(analysis)[-1]
    agreed: defaultdict[int, set[str]] = defaultdict(set)
    opposed: defaultdict[int, set[str]] = defaultdict(set)
    restated: set[str] = set()
    for clause in given.clauses if expected.clauses else ():
        # A clause speaks to the expected one that it shares most with, and gets any doubt.
        relations = [_relation(wanted, clause, opposites) for wanted in expected.clauses]
        place = max(range(len(relations)), key=lambda place: relations[place][:2])
        size, agrees, shared = relations[place]
        if agrees:
            agreed[place] |= shared
            restated |= shared - set(clause.terms)
        elif 2 * size >= min(len(expected.clauses[place].terms), len(clause.terms) + 1):
            opposed[place] |= shared  # the two are about the same thing
    return {term for place in opposed for term in opposed[place] - agreed[place]}, restated


def _relation(
    wanted: Clause, given: Clause, opposites: dict[str, set[str]]
) -> tuple[int, bool, set[str]]:
    """How many terms two clauses share, whether they agree on them, and which they are."""
    counterpart = {term: term for term in wanted.terms if term in given.terms}
    extra, flips = given.terms - wanted.terms, 0
    for term in wanted.terms - given.terms if extra else ():
        others = [*sorted(opposites.get(term, ())), *_by_prefix(term)]
        if opposite := next((other for other in others if other in extra), None):
            counterpart[term] = opposite
            flips += 1
    wants_denial = not wanted.negated.isdisjoint(counterpart)
    denies = not given.negated.isdisjoint(counterpart.values())
    # "No base case" agrees with "the base case is not there", and "avoids" with "does not".
    if (wanted.negated and given.negated) or not _IMPLIED.isdisjoint(wanted.terms - given.terms):
        denies = wants_denial = False
    elif given.denied and not wanted.negated and len(given.negated) == 1:  # "light is not needed"
        denies = True
    flips += wanted.rejected + given.rejected
    return len(counterpart), (wants_denial + denies + flips) % 2 == 0, set(counterpart)


def _by_prefix(term: str) -> list[str]:
    """Possible opposites such as soluble and insoluble. Short roots mislead: put, input."""
    roots = [term[len(prefix) :] for prefix in _NEGATIVE_PREFIXES if term.startswith(prefix)]
    longer = [prefix + term for prefix in _NEGATIVE_PREFIXES] if len(term) > 4 else []
    return [*longer, *(root for root in roots if len(root) > 4)]


@cache
def _lists(
    analysis: Analysis,
) -> tuple[set[str], set[str], set[str], set[str], dict[str, set[str]]]:
    language = "english" if analysis.language == "none" else analysis.language
    opposites: dict[str, set[str]] = {}
    for pair in _OPPOSITES.split() if language == "english" else ():
        words = pair.split("/")
        one, other = (t or word for t, word in zip(analysis.terms_of(words), words, strict=True))
        opposites.setdefault(one, set()).add(other)
        opposites.setdefault(other, set()).add(one)
    return (
        set(_DENIALS.get(language, "").split()),
        set(_EXCLUSIONS.get(language, "").split()),
        set(_AUXILIARIES.split()),
        set(_JOINTS.split()),
        opposites,
    )


def knows_negation(language: str) -> bool:
    return language == "none" or language in _DENIALS
