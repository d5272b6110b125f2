# A user's recipe, with the keys that came with this format.
extends: reports
heads: [passage_span, count, arithmetic, multi_span, operation, yes_no, no_answer]
operations: [mean, percent_change, difference]
operation_cues: veto
standard_numbers: [100, 1, 12]
null_score: true
shared_layers: 1
train_file: [orchards.csv]
validation_share: 0.2
metric: strict
mix_share: 0.3
domains: [finance=2, everyday=1]
lora_rank: 4
max_steps: 2
save_strategy: no
license: mit
