"""Raising the worst-served papers by passing reviewers along chains of papers.

The best possible minimum is NP-hard to find, so this is a local search. With one review per
paper it is exact.
"""

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array
from eigentext.matching.flow import BARRED

Move = tuple[int, int, int]  # a paper, the person it gives up, the person it takes
_NO_PAPER = -2
_HOPELESS_SHARE = 0.01  # so that a few papers that nobody suits do not end the search


class Exchange:
    """Changes the mask `chosen`. Pairs whose gain is `BARRED` are neither made nor undone.

    `totals` is what each paper has to begin with, from forced pairs too.
    """

    def __init__(
        self, gains: Array, chosen: Array, totals: Array, least: Array, most: Array
    ) -> None:
        self.gains, self.chosen, self.totals = gains, chosen, totals
        self.least, self.most, self.loads = least, most, chosen.sum(axis=0)
        self.holders: list[set[int]] = [set() for _ in most]
        for paper, person in np.argwhere(chosen & (gains > BARRED)).tolist():
            self.holders[person].add(paper)

    def raise_the_worst(self) -> None:
        settled = self.chosen.sum(axis=1) == 0
        patience = 1 + int(_HOPELESS_SHARE * len(settled))
        with progress.stage("Raising the worst-served papers") as advance:
            while patience and not settled.all():
                paper = int(np.where(settled, -BARRED, self.totals).argmin())
                own = np.flatnonzero(self.chosen[paper] & (self.gains[paper] > BARRED)).tolist()
                own.sort(key=lambda person: self.gains[paper, person])
                chains = (self._chain(paper, person) for person in own)
                if moves := next(filter(None, chains), None):
                    self._make(moves)
                    advance(1)
                else:
                    settled[paper], patience = True, patience - 1

    def _chain(self, worst: int, given_up: int) -> list[Move]:
        """The best of the shortest chains that leave all their papers above the worst's total."""
        floor, width = self.totals[worst], len(self.most)
        has_room, can_spare = self.loads < self.most, self.loads > self.least
        ends = has_room & can_spare[given_up]
        ends[given_up] = True
        came_by = np.full((width, 2), -1)  # the paper that takes each person, and whom it gives up
        offers, so_far, visited = [(worst, given_up)], np.zeros(width, np.int64), {worst}
        while offers:
            papers, leaving = np.array(offers).T
            change = self.gains[papers] - self.gains[papers, leaving][:, None]
            possible = (self.totals[papers, None] + change > floor) & ~self.chosen[papers]
            possible &= (self.gains[papers] > BARRED) & (came_by[:, 0] == -1)
            worth = np.where(possible, change + so_far[leaving, None], BARRED)
            reached = np.flatnonzero(possible.any(axis=0))
            best = worth[:, reached].argmax(axis=0)
            came_by[reached] = np.column_stack([papers[best], leaving[best]])
            so_far[reached] = worth[best, reached]
            if len(last := reached[ends[reached]]):
                return _traced(came_by, int(last[so_far[last].argmax()]), worst)
            if len(spare := reached[has_room[reached]]):
                # `given_up` still needs a paper, which may come from anybody who can spare one.
                givers = np.flatnonzero(can_spare & (came_by[:, 0] == -1))
                came_by[givers], so_far[givers] = (_NO_PAPER, spare[0]), so_far[spare[0]]
                reached = np.r_[reached, givers]
            offers = [(i, j) for j in reached.tolist() for i in sorted(self.holders[j] - visited)]
            visited.update(paper for paper, _ in offers)
        return []

    def _make(self, moves: list[Move]) -> None:
        for paper, old, new in moves:
            self.chosen[paper, [old, new]] = False, True
            self.loads[[old, new]] += -1, 1
            self.totals[paper] += self.gains[paper, new] - self.gains[paper, old]
            self.holders[old].remove(paper)
            self.holders[new].add(paper)


def _traced(came_by: Array, person: int, first_paper: int) -> list[Move]:
    moves: list[Move] = []
    while not moves or moves[-1][0] != first_paper:
        paper, old = came_by[person].tolist()
        moves.append((paper, old, person))
        person = old
    return [move for move in moves if move[0] != _NO_PAPER]
