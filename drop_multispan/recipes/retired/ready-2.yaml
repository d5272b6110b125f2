extends: ready
model_name_or_path: outputs/ready
train_file:
  - drop_train_2.json.gz:0.42
  - tatqa_train.json.gz:0.85
  - squad_train.json.gz:0.18
  - natural_questions_train.jsonl.gz:0.5
  - wikitables_train.jsonl.gz:0.015
  - ropes_train.jsonl.gz:0.015
  - iirc_train.json.gz:0.15
  - svamp_train.jsonl.gz:0.3
mix_questions: 1500
wrong_passage_share: 0.04
seed: 2
per_device_train_batch_size: 6  # in each of two processes
learning_rate: 3.0e-4
head_learning_rate: 3.0e-4
lr_scheduler_type: linear
lr_scheduler_kwargs: {}
save_steps: 100
