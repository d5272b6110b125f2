extends: ready-4
model_name_or_path: outputs/ready-4
train_file:
  - drop_train_2.json.gz:0.15
  - tatqa_train.json.gz:0.12
  - squad_train.json.gz:0.45
  - natural_questions_train.jsonl.gz:0.4
mix_questions: 900
wrong_passage_share: 0.01
seed: 5
lora_rank: 16
learning_rate: 1.5e-4
head_learning_rate: 1.0e-4
