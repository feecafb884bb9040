"""Load pretrained networks from Hugging Face. They need the extra `large`."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from safetensors import SafetensorError

from incparse.errors import InputError
from incparse.models.encoders.revisions import PINNED

Result = TypeVar("Result")


def pretrained(
    name: str, predicts_words: bool = False, revision: str = "", **settings: Any
) -> tuple[Any, Any]:
    """The tokeniser and the network of a model on the Hub, or of a local folder.

    `settings` replace those of the model's configuration.
    """
    transformers = _transformers(name)
    loader = transformers.AutoModelForCausalLM if predicts_words else transformers.AutoModel
    commit = revision_of(name, revision) or None

    def load(offline: bool) -> tuple[Any, Any]:
        source = {"revision": commit, "local_files_only": offline}
        config = transformers.AutoConfig.from_pretrained(name, **source, **settings)
        if getattr(config, "activation_function", "") == "gelu_new":
            config.activation_function = "gelu_pytorch_tanh"  # the same function, but faster
        # The tokeniser is downloaded first, so a cache that has the weights is complete.
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
        if tokenizer.vocab_size <= len(tokenizer.all_special_tokens):
            # Without its files, the library makes an empty tokeniser and reports nothing.
            raise OSError("the files of its tokeniser are missing")
        network = loader.from_pretrained(
            name, config=config, use_safetensors=True, dtype="float32", **source
        )
        return tokenizer, network

    return _from_cache_or_hub(name, load)


def revision_of(name: str, revision: str = "") -> str:
    """The commit that a branch, tag or commit names. A local folder has none, and gets "".

    With no `revision`, it is the model's pinned commit, or else that of its main branch.
    """
    if Path(name).is_dir():
        return ""
    utils, wanted = _transformers(name).utils, revision or PINNED.get(name)

    def commit(offline: bool) -> str:
        config = utils.cached_file(name, "config.json", revision=wanted, local_files_only=offline)
        if config is None:
            raise OSError(f"{name} has no config.json")
        return Path(config).parent.name  # the cache has one folder for each commit

    return _from_cache_or_hub(name, commit)


def check_layers(name: str, revision: str, setting: str, layers: int) -> None:
    """Refuse the settings of a new model if they ask for layers or a revision that is not there."""
    if revision and Path(name).is_dir():
        raise InputError(f"{name} is a local folder, so it has no revision {revision}.")
    configs, commit = _transformers(name).AutoConfig, revision_of(name, revision) or None
    available = _from_cache_or_hub(
        name,
        lambda offline: configs.from_pretrained(name, revision=commit, local_files_only=offline),
    ).num_hidden_layers
    if not 1 <= layers <= available:
        raise InputError(
            f"The setting {setting} must be from 1 to {available}, not {layers}, "
            f"because {name} has {available} layers."
        )


def _from_cache_or_hub(name: str, load: Callable[[bool], Result]) -> Result:
    """Try `load` offline first, so that nothing is sent anywhere once a model is downloaded."""
    logging = _transformers(name).logging
    logging.disable_progress_bar()
    with suppress(OSError, ValueError):
        return load(True)
    logging.enable_progress_bar()
    try:
        return load(False)
    except (OSError, ValueError, SafetensorError) as error:
        if Path(name).is_dir():
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"Could not open the pretrained model in {name}: {cause}") from error
        raise InputError(
            f"Could not download {name} from Hugging Face. It is needed once: connect to the "
            "internet and try again, or choose the model default, which works offline. If you "
            "chose this pretrained model yourself, check its name and its revision."
        ) from error


def _transformers(name: str) -> Any:
    try:
        import transformers
    except ImportError as error:
        raise InputError(
            f'This model is built on {name}, which needs the extra "large". '
            'Run: pip install "transformers>=5.27"'
        ) from error
    transformers.logging.set_verbosity_error()
    return transformers
