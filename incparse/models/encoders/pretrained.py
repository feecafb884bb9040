"""Pretrained networks from Hugging Face, which the extra `large` installs."""

from contextlib import suppress
from typing import Any

from incparse.errors import InputError


def pretrained(name: str, predicts_words: bool = False, **settings: Any) -> tuple[Any, Any]:
    """The tokeniser and network called `name`, downloaded once, with a progress bar."""
    try:
        import transformers
    except ImportError as error:
        raise InputError(
            f'This model reads with {name}, which needs the extra "large". '
            'Run: pip install "transformers>=5.27"'
        ) from error
    transformers.logging.set_verbosity_error()
    loader: Any = transformers.AutoModelForCausalLM if predicts_words else transformers.AutoModel

    def load(offline: bool) -> tuple[Any, Any]:
        source = {"local_files_only": offline}
        config = transformers.AutoConfig.from_pretrained(name, **source, **settings)
        if getattr(config, "activation_function", "") == "gelu_new":
            config.activation_function = "gelu_pytorch_tanh"  # the same function, in one pass
        network = loader.from_pretrained(
            name, config=config, use_safetensors=True, dtype="float32", **source
        )
        return transformers.AutoTokenizer.from_pretrained(name, **source), network

    transformers.logging.disable_progress_bar()
    with suppress(OSError, ValueError):
        return load(offline=True)  # once downloaded, nothing is sent anywhere
    transformers.logging.enable_progress_bar()
    try:
        return load(offline=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Could not download {name} from Hugging Face. It is needed once: connect to the "
            "internet and try again, or choose the model default, which works offline."
        ) from error
