"""The noisy-channel decoder, and the channels of the tasks."""
