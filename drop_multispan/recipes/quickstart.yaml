# A few minutes on two cores, on generated questions alone.
extends: little-data
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
generated_questions: 2500
max_eval_samples: 300
num_train_epochs: 1
per_device_train_batch_size: 8
learning_rate: 2.0e-4
head_learning_rate: 2.0e-3
hidden_dropout: 0
save_strategy: "no"
