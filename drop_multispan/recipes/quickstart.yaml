# A few minutes on two cores, on generated questions alone.
extends: little-data
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
generated_questions: 2500
max_eval_samples: 300
num_train_epochs: 1
learning_rate: 2.0e-4
save_strategy: "no"
