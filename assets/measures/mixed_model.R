# measures.csv has spillover 1. times.csv has subject, sentence_id, word_index and rt.
library(lme4)
words <- read.csv("measures.csv")
trials <- merge(read.csv("times.csv"), words, by = c("sentence_id", "word_index"))
fit <- lmer(
  log(rt) ~ surprisal + length + log_frequency +
    surprisal_prev1 + length_prev1 + log_frequency_prev1 +
    (1 | subject) + (1 | sentence_id),
  data = trials
)
print(summary(fit))
