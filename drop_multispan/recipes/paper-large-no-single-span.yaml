# The large model tuned on SQuAD, with the tagger as its only head for spans (section 6.1.2).
extends: paper-large-squad
heads: [count, arithmetic, multi_span]
num_train_epochs: 7
per_device_train_batch_size: 2
