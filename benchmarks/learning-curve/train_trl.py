"""TRL's side of the learning curve: GRPOTrainer on the job that main.ts wrote into a folder."""

import json
import sys
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig, GRPOTrainer


def is_right(completions: list[list[dict[str, str]]], answer: list[str], **_: Any) -> list[float]:
    """The same rule as `isRight` in main.ts."""
    return [
        float(each[0]["content"].strip().lower().removesuffix(".") == right)
        for each, right in zip(completions, answer, strict=True)
    ]


def main(folder: Path) -> None:
    job = json.loads((folder / "job.json").read_text())
    base = AutoModelForCausalLM.from_pretrained(job["model"], dtype=torch.float32)
    rows = [
        {"prompt": [{"role": "user", "content": row["prompt"]}], "answer": row["answer"]}
        for row in job["data"]
    ]
    trainer = GRPOTrainer(
        model=PeftModel.from_pretrained(base, folder / "start", is_trainable=True),
        processing_class=AutoTokenizer.from_pretrained(job["model"], padding_side="left"),
        reward_funcs=is_right,
        train_dataset=Dataset.from_list(rows),
        args=GRPOConfig(
            output_dir=str(folder / "trl"),
            max_steps=job["steps"],
            per_device_train_batch_size=job["groupSize"],
            gradient_accumulation_steps=job["promptsPerStep"],
            num_generations=job["groupSize"],
            max_completion_length=job["maxNewTokens"],
            learning_rate=job["learningRate"],
            lr_scheduler_type="constant",
            shuffle_dataset=False,
            bf16=False,
            gradient_checkpointing=False,
            use_cpu=True,
            logging_steps=1,
            report_to="none",
            save_strategy="no",
            disable_tqdm=True,
        ),
    )
    trainer.train()
    trainer.model.save_pretrained(folder / "trl" / "model")
    steps = [line for line in trainer.state.log_history if "reward" in line]
    (folder / "trl" / "metrics.json").write_text(json.dumps(steps))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
