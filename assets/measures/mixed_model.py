# measures.csv has spillover 1. times.csv has subject, sentence_id, word_index and rt.
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

words = pd.read_csv("measures.csv")
trials = pd.read_csv("times.csv").merge(words, on=["sentence_id", "word_index"])
trials["log_rt"] = np.log(trials["rt"])
predictors = ["surprisal", "length", "log_frequency"]
predictors += [f"{name}_prev1" for name in predictors]
trials = trials.dropna(subset=["log_rt", *predictors])
model = smf.mixedlm("log_rt ~ " + " + ".join(predictors), trials, groups="subject")
print(model.fit().summary())
