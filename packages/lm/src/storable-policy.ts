/** What a policy does with files: saving, loading and exporting. */
import { type Policy, PoloptError } from '@polopt/core';
import { failedToWrite } from '@polopt/core/internal';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';

import { writeAdapterTokenizer, writeModelFiles } from './checkpoint/model-folder.js';
import { adapterConfigFile, writeAdapter } from './checkpoint/peft.js';
import { checkBase, writeBase } from './checkpoint/provenance.js';
import { writeSafetensors } from './checkpoint/safetensors.js';
import { readTrainingState, writeTrainingState } from './checkpoint/training-state.js';
import { exportWeights, singleFile } from './checkpoint/weights.js';
import { leastCapacity } from './memory/capacity.js';
import { DecoderPolicy, type PolicyParts, tuningOf } from './policy.js';
import { noiseKeys } from './training/learned-noise.js';

/** A {@link Policy} whose model runs in this process, on the active TensorFlow.js backend. */
export interface LocalPolicy extends Policy {
  /**
   * Writes the trained model into `folder`, which is made if need be: a PEFT adapter that names its
   * base model, or after full fine-tuning a Hugging Face folder with its tokenizer. `loadPolicy`
   * opens either.
   */
  exportModel(folder: string): Promise<void>;
}

/** The {@link LocalPolicy} of a decoder. */
export class StorablePolicy extends DecoderPolicy implements LocalPolicy {
  constructor(parts: PolicyParts) {
    super(parts, leastCapacity().bytes);
  }

  async save(folder: string): Promise<void> {
    this.checkAlive();
    const { files } = this.parts;
    await writeTrainingState(folder, tuningOf(this.parts), this.state);
    // A checkpoint opens as a model, and the base's tokenizer would be the wrong one.
    if (files.adapted) await writeModelFiles(folder, files);
    await this.noteBase(folder);
  }

  async load(folder: string): Promise<void> {
    this.checkAlive();
    if (this.source) await checkBase(folder, this.parts.name, this.source);
    const state = await readTrainingState(folder, tuningOf(this.parts), {
      variables: this.variables,
      decoder: this.trained,
      noiseKeys: noiseKeys(this.parts.files.architecture),
    });
    this.restore(state);
  }

  async exportModel(folder: string): Promise<void> {
    this.checkAlive();
    const { name, files, adapter } = this.parts;
    const otherKind = adapter ? 'config.json' : adapterConfigFile;
    if (existsSync(join(folder, otherKind))) {
      throw new PoloptError(
        'INVALID_OPTION',
        `exportModel: ${folder} has a ${otherKind}, and a model and an adapter cannot share a folder. Choose another.`,
      );
    }
    await mkdir(folder, { recursive: true }).catch(failedToWrite(folder));
    if (adapter) {
      await writeAdapterTokenizer(folder, files);
      await this.noteBase(folder);
      return writeAdapter(folder, name, files.architecture, adapter.lora, this.trained);
    }
    await writeSafetensors(
      join(folder, singleFile),
      exportWeights(files.architecture, this.trained),
    );
    await writeModelFiles(folder, files);
  }

  /** Has a folder with an adapter's weights say what they belong on. */
  private async noteBase(folder: string): Promise<void> {
    const { name, source, adapter } = this.parts;
    if (adapter && source) await writeBase(folder, name, source);
  }
}
