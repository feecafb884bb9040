"""What a parser is good for: the noisy channel, and direct uses of trees."""
