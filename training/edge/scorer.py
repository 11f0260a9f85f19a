"""The edge network whole: the opinions of its two branches as one score."""

from collections.abc import Iterable

import torch
from torch import Tensor

from fsad_edge.training.arrays import Example
from fsad_edge.training.edge import network, skin
from fsad_edge.training.layers import Scorer, linear
from fsad_edge.training.scorers import features_of


class EdgeScorer(Scorer):
    views = network.VIEW, skin.VIEW

    def __init__(self, context: network.ContextNetwork, face: skin.SkinNetwork) -> None:
        super().__init__()
        self.context, self.face = context, face

    def features(self, *views: Tensor) -> Tensor:
        return torch.cat([self.context.hidden(self.context(views[0])), self.face(views[1])], 1)

    @torch.no_grad()
    def weigh(self, examples: Iterable[Example], *, with_guess: bool) -> None:
        """Make the last layer. It gives each opinion an equal say, since they err differently.

        One is the skin's. The context has one from the teachers that learnt our labels, joined by
        its own guess if `with_guess`, and one from the foreign teachers, if there are any.
        """
        features = torch.cat([features for features, _ in features_of(self, examples)])
        is_foreign = self.context.is_foreign
        guess = [with_guess and name == "all" for name in network.GUESSES]
        own = [*guess, *(not each for each in is_foreign)]
        foreign = [*(False for _ in network.GUESSES), *is_foreign]
        groups = [group for group in (own, foreign) if any(group)]
        of_context = torch.tensor(groups).float() @ self.context.logits.weight
        opinions = torch.block_diag(of_context, torch.eye(1, 1 + skin.COMPONENTS))
        spreads = (features @ opinions.T).std(0, correction=0) + 1e-6
        weight = (opinions / spreads[:, None]).sum(0, keepdim=True)
        self.last = linear(weight, -weight @ features.mean(0))
