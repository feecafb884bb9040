import pytest
import torch

from incparse.errors import InputError
from incparse.models.paper.objective import PaperObjective
from incparse.training import loop


@pytest.fixture
def new_objective(textbook):
    def build():
        torch.manual_seed(0)
        return PaperObjective(textbook, textbook[::5], {"tagger_hidden": 16})

    return build


def weights(objective):
    return torch.cat([value.flatten() for value in objective.network.state_dict().values()])


def test_training_learns_to_rank_and_to_tag(new_objective, tmp_path):
    objective = new_objective()
    with torch.no_grad():
        before = objective.validate()
    after = loop.fit(objective, 15, 0, tmp_path)
    assert after["first_position"] > max(70, before["first_position"] + 20)
    assert after["tag_accuracy"] > before["tag_accuracy"] + 50


def test_an_interrupted_run_goes_on_to_the_same_weights(new_objective, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    whole, resumed, reported = new_objective(), new_objective(), []
    loop.fit(whole, 2, 5, tmp_path / "whole")

    def interrupt(done, message):
        if done > 0.7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        loop.fit(new_objective(), 2, 5, tmp_path / "broken", interrupt)
    loop.fit(resumed, 2, 5, tmp_path / "broken", lambda done, message: reported.append(done))
    assert min(reported) > 0.7
    assert torch.equal(weights(resumed), weights(whole))


def test_the_epoch_with_the_best_dev_score_is_kept(new_objective, tmp_path):
    objective, ranks, snapshots = new_objective(), iter([3.0, 1.0, 2.0]), []

    def validate():
        snapshots.append(weights(objective))
        return {"mean_rank": next(ranks)}

    objective.validate = validate
    assert loop.fit(objective, 3, 0, tmp_path) == {"mean_rank": 1.0}
    assert [torch.equal(weights(objective), each) for each in snapshots] == [False, True, False]


@pytest.mark.parametrize("name", ["latest", "best"])
def test_a_damaged_checkpoint_is_named_before_any_training(new_objective, tmp_path, name):
    objective, reported = new_objective(), []
    loop.fit(objective, 1, 0, tmp_path)
    file = tmp_path / f"{name}.safetensors"
    whole = file.read_bytes()
    one_bit_changed = whole[:-1] + bytes([whole[-1] ^ 1])
    for content in (b"", whole[:-9], one_bit_changed, whole.replace(b"F32", b"I32", 1)):
        file.write_bytes(content)
        with pytest.raises(InputError, match=f"{name}.safetensors is damaged"):
            loop.fit(objective, 2, 0, tmp_path, lambda done, message: reported.append(done))
    assert not reported
