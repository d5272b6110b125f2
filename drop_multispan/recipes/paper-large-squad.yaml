# The paper's best model: the large one, on an encoder already tuned on SQuAD.
extends: paper-large
model_name_or_path: google-bert/bert-large-uncased-whole-word-masking-finetuned-squad
