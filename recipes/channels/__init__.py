"""Train the channel models of the applications. They do not depend on a language model."""
