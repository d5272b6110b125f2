# Ablation 2 of section 6.3: the training answers stay as they are.
extends: paper-base
ner_cleaning: false
