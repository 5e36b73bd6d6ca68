"""The peers' side of each job on the real model."""

import functools
import queue
import threading
from pathlib import Path
from typing import Any

import torch
from peer_tensors import Job, Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer, TrainerCallback


def load(job: dict[str, Any]) -> tuple[Any, Any, list[list[dict[str, str]]]]:
    model = AutoModelForCausalLM.from_pretrained(job["model"], dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(job["model"], padding_side="left")
    return model, tokenizer, [[{"role": "user", "content": text}] for text in job["prompts"]]


def encode(tokenizer: Any, prompts: list[list[dict[str, str]]]) -> Any:
    return tokenizer.apply_chat_template(
        prompts, add_generation_prompt=True, padding=True, return_tensors="pt", return_dict=True
    )


def decode_job(command: dict[str, Any], compiled: bool) -> Job:
    job = command["job"]
    model, tokenizer, prompts = load(job)
    inputs = encode(tokenizer, [each for each in prompts for _ in range(job["groupSize"])])
    # With no end token, both sides draw the same number of tokens.
    model.generation_config.eos_token_id = None
    if compiled:
        # A fixed cache gives each decoding step the same shapes, so they are compiled once.
        model.generation_config.cache_implementation = "static"
        eager, fast = model.forward, torch.compile(model.forward, dynamic=False)

        def forward(*args: Any, **named: Any) -> Any:
            return (fast if named["input_ids"].shape[1] == 1 else eager)(*args, **named)

        model.forward = functools.wraps(eager)(forward)

    def generate(**settings: Any) -> Tensor:
        tokens = model.generate(**inputs, max_new_tokens=job["newTokens"], **settings)
        return tokens[:, inputs["input_ids"].shape[1] :]

    return Job(
        lambda: generate(do_sample=True, top_k=0), lambda: [generate(do_sample=False)[:, :8]]
    )


class Turnstile(TrainerCallback):  # type: ignore[misc]
    """Lets a trainer in another thread make one step at a time."""

    def __init__(self) -> None:
        self.go = threading.Semaphore(0)
        self.done: queue.Queue[Exception | None] = queue.Queue()

    def on_step_begin(self, *args: Any, **named: Any) -> None:
        self.go.acquire()

    def on_step_end(self, *args: Any, **named: Any) -> None:
        self.done.put(None)

    def train(self, trainer: Any) -> None:
        try:
            trainer.train()
        except Exception as error:  # noqa: BLE001 (step raises it)
            self.done.put(error)

    def step(self) -> None:
        self.go.release()
        if error := self.done.get():
            raise error


def training_job(command: dict[str, Any], compiled: bool) -> Job:
    from datasets import Dataset
    from peft import PeftModel
    from trl import GRPOConfig, GRPOTrainer

    job, folder = command["job"], Path(command["folder"])
    base, tokenizer, prompts = load(job)
    model = PeftModel.from_pretrained(base, folder / "adapter", is_trainable=True)
    turnstile = Turnstile()
    trainer = GRPOTrainer(
        model=model,
        processing_class=tokenizer,
        reward_funcs=lambda completions, **_: [
            len(each[0]["content"]) / 100 for each in completions
        ],
        train_dataset=Dataset.from_dict({"prompt": prompts}),
        callbacks=[turnstile],
        args=GRPOConfig(
            output_dir=str(folder / "trl"),
            per_device_train_batch_size=job["groupSize"],
            gradient_accumulation_steps=len(prompts),
            num_generations=job["groupSize"],
            max_completion_length=job["newTokens"],
            generation_kwargs={"min_new_tokens": job["newTokens"]},
            learning_rate=1e-5,
            max_steps=1000,
            # Its defaults are bfloat16 and recomputation. Without the latter it is faster.
            bf16=False,
            gradient_checkpointing=False,
            use_cpu=True,
            torch_compile=compiled,
            report_to="none",
            save_strategy="no",
            disable_tqdm=True,
        ),
    )

    def check() -> list[Tensor]:
        """Log-probs and the gradient's norm, as in ours-model.ts. Then training may start."""
        inputs = encode(tokenizer, [each for each in prompts for _ in range(2)])
        rows = [
            ids[mask == 1]
            for ids, mask in zip(inputs["input_ids"], inputs["attention_mask"], strict=True)
        ]
        responses = torch.stack([ids[:24] if i % 2 else ids[-24:] for i, ids in enumerate(rows)])
        with torch.no_grad():
            logits = [
                model(torch.cat(pair)[None]).logits[0, -25:-1]
                for pair in zip(rows, responses, strict=True)
            ]
        log_probs = torch.stack(logits).log_softmax(-1).gather(2, responses[..., None])
        batch = {
            "prompt_ids": inputs["input_ids"],
            "prompt_mask": inputs["attention_mask"],
            "completion_ids": responses,
            "completion_mask": torch.ones_like(responses),
            "advantages": torch.tensor([1.0, -1.0] * len(prompts)),
            "num_items_in_batch": torch.tensor(responses.numel()),
        }
        trainer.model.eval()
        trainer.compute_loss(trainer.model, batch).backward()
        slopes = [each.grad.flatten() for each in model.parameters() if each.grad is not None]
        model.zero_grad()
        threading.Thread(target=turnstile.train, args=[trainer], daemon=True).start()
        return [log_probs, torch.cat(slopes).double().norm()]

    return Job(turnstile.step, check)
