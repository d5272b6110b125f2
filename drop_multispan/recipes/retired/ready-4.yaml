extends: ready-2
model_name_or_path: outputs/ready-3
train_file:
  - drop_train_2.json.gz
  - tatqa_train.json.gz
  - finqa_train.json.gz:0.15
  - squad_train.json.gz:0.35
  - natural_questions_train.jsonl.gz:1.5
  - wikitables_train.jsonl.gz:0.06
  - ropes_train.jsonl.gz:0.03
  - iirc_train.json.gz:0.5
  - svamp_train.jsonl.gz:0.7
mix_questions: 7000
domains: [articles=5, finance=4, almanac=1.5, earnings=2, everyday=1, football=2.5, history=2.5, census=1, statistics=1]
wrong_passage_share: 0.03
seed: 4
