"""A whole kind of model, as it would lie in its own folder. Its trees are flat."""

import json
from collections import Counter

from incparse.models.folder import write_folder
from incparse.models.kind import Ability, Kind
from incparse.models.parses import Parse
from incparse.models.settings import SettingRules
from incparse.models.trainers import CountTrainer
from incparse.trees.tree import Tree


class FlatModel:
    def __init__(self, tag_of):
        self.tag_of, self.tags = tag_of, sorted(set(tag_of.values()))

    def k_best(self, sentences, beam, count, constraints):
        return [[Parse(self.tree(sentence.words), 0.0, False)] for sentence in sentences]

    def tree(self, words):
        return Tree("S", tuple(Tree(self.tag_of.get(word, "NN"), (), word) for word in words))


class FlatCounts:
    def __init__(self, data, folds, settings):
        self.folds = folds

    def without_fold(self, number):
        trees = [tree for at, fold in enumerate(self.folds) if at != number for tree in fold]
        uses = Counter((leaf.word, leaf.label) for tree in trees for leaf in tree.leaves())
        return FlatModel(dict(use for use, _ in reversed(uses.most_common())))

    def save(self, folder, settings, record):
        files = {"tags.json": json.dumps(self.without_fold(None).tag_of).encode()}
        write_folder(folder, "flat", settings, files, record)


def load(folder, device):
    return FlatModel(json.loads((folder / "tags.json").read_text()))


TRAINER = CountTrainer(SettingRules({}), FlatCounts)
FLAT = Kind(
    "makes flat trees", Ability(0), ("tags.json",), f"{__name__}:load", f"{__name__}:TRAINER"
)
