# What the recipes for newer encoders share. These are usual fine-tuning values, not the result of a search.
ner_cleaning: true
num_train_epochs: 10
per_device_train_batch_size: 8
gradient_accumulation_steps: 2
learning_rate: 2.0e-5
head_learning_rate: 1.0e-4
eval_strategy: epoch
save_strategy: epoch
load_best_model_at_end: true
