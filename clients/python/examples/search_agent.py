"""Look one draw ahead: end the run where the next run is expected to leave the fewest cards."""

import sys

import numpy as np
from numpy.typing import NDArray

import golfgym

DRAW = 7


def fewest_cards(observations: NDArray[np.int8]) -> NDArray[np.int64]:
    """Return the cards left after each position's longest run."""
    cards: NDArray[np.int64] = np.count_nonzero(observations[:, :35], axis=1)
    after = golfgym.afterstates(observations)
    np.minimum.at(cards, after.source, after.cards)
    return cards


def lookahead(observations: NDArray[np.int8], masks: NDArray[np.int8]) -> NDArray[np.intp]:
    after = golfgym.afterstates(observations)
    worth, goes_on = after.cards.astype(float), ~after.terminated
    drawn = golfgym.successors(after.observations[goes_on], np.full(goes_on.sum(), DRAW))
    possible = drawn.probabilities > 0
    cards = np.zeros(possible.shape)
    cards[possible] = fewest_cards(drawn.observations[possible])
    worth[goes_on] = (drawn.probabilities * cards).sum(axis=1)

    values = np.full(masks.shape, np.inf)  # An action is worth the best afterstate it leads to.
    ends, actions = np.nonzero(after.first)
    np.minimum.at(values, (after.source[ends], actions), worth[ends])
    best: NDArray[np.intp] = values.argmin(axis=1)
    return best


if __name__ == "__main__":
    deals = sys.argv[1] if len(sys.argv) > 1 else "1-10000"
    print(golfgym.compare(lookahead, "longest-run", deals=deals, observation="compact"))
