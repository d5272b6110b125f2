extends: ready-2
model_name_or_path: outputs/ready-2
train_file:
  - drop_train_2.json.gz
  - tatqa_train.json.gz:0.15
  - finqa_train.json.gz:0.15
  - squad_train.json.gz:0.09
  - natural_questions_train.jsonl.gz:0.3
  - iirc_train.json.gz:0.4
  - svamp_train.jsonl.gz:0.4
mix_questions: 1200
wrong_passage_share: 0.02
seed: 3
learning_rate: 3.5e-4
lr_scheduler_type: cosine_with_min_lr
lr_scheduler_kwargs: {min_lr_rate: 0.5}
