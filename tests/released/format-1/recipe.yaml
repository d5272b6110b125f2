# A user's recipe, with a key of every group of settings.
extends: cpu-best
heads: [passage_span, count, arithmetic, multi_span, operation, no_answer]
operations: [mean, percent_change, difference]
answer_selection: total
standard_numbers: [100, 1, 12]
train_file: orchards.csv
validation_share: 0.2
several_answers: parts
encoding: utf-8
pretrain_questions: 16
mix_questions: 8
wrong_passage_share: 0.1
max_steps: 2
head_learning_rate: 2.0e-3
save_strategy: no
license: mit
