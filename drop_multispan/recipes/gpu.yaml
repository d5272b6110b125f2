# What the recipes for newer encoders share. The rates are usual fine-tuning values, not the result of a search.
extends: little-data
pretrain_questions: 30000
mix_questions: 5000
ner_cleaning: true
num_train_epochs: 10
per_device_train_batch_size: 8
gradient_accumulation_steps: 2
learning_rate: 2.0e-5
head_learning_rate: 2.0e-4
eval_strategy: epoch
save_strategy: epoch
load_best_model_at_end: true
