/**
 * A web page that trains polopt's embedded model on WebGPU. This file is the page: its controls, its
 * plots and its messages. `train.ts` has the loop. To serve it:
 *
 *     npx esbuild examples/web/main.ts --bundle --format=esm \
 *       --outdir=examples/web --servedir=examples/web --serve=127.0.0.1:8000
 */
import * as Plot from '@observablehq/plot';
import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-webgpu';
import { registerWebGpuKernels } from 'polopt/webgpu';

import { type Progress, recipes, type Settings, train } from './train.js';

const element = (id: string) => document.getElementById(id) as HTMLElement;
const form = element('controls') as HTMLFormElement;
const [start, stop] = [element('start'), element('stop')] as [HTMLButtonElement, HTMLButtonElement];
const say = (message: string) => (element('status').textContent = message);

/** Fills a table. Cells are set as text, so nothing that a model writes becomes markup. */
function fill(id: string, rows: string[][]) {
  const body = element(id) as HTMLTableSectionElement;
  body.replaceChildren();
  for (const cells of rows) {
    const row = body.insertRow();
    for (const cell of cells) row.insertCell().textContent = cell;
  }
}

/** Draws an empty plot, and gives the function that adds the next step's value to it. */
function curve(id: string, label: string, top: number) {
  const points: { step: number; value: number }[] = [];
  const draw = () => {
    const channels = { x: 'step', y: 'value', stroke: '#2b6cb0' };
    const plot = Plot.plot({
      width: 440,
      height: 260,
      marginBottom: 36,
      x: { label: 'Step', domain: [0, Math.max(10, points.length)] },
      y: { label, domain: [0, top], grid: true },
      marks: [Plot.line(points, channels), Plot.dot(points, { ...channels, r: 1.5 })],
    });
    element(id).replaceChildren(plot);
  };
  draw();
  return (value: number) => {
    points.push({ step: points.length + 1, value });
    draw();
  };
}

/** Clears the results, and gives the function that shows a run's progress. */
function newDisplay() {
  const [addLoss, addReward] = [curve('loss', 'Loss', 3), curve('reward', 'Mean reward', 1)];
  const accuracies: string[][] = [];
  for (const id of ['accuracy', 'metrics', 'responses']) fill(id, []);
  return (progress: Progress, { recipe, steps }: Settings) => {
    if (progress.type === 'warm') {
      say(`Warm start, step ${progress.step}: the loss is ${progress.loss.toFixed(4)}.`);
      addLoss(progress.loss);
    } else if (progress.type === 'tested') {
      accuracies.push([`${progress.when} ${recipe}`, `${(100 * progress.accuracy).toFixed(1)}%`]);
      fill('accuracy', accuracies);
    } else {
      const { step, reward, metrics, responses } = progress;
      say(`${recipe}, step ${step} of ${steps}: the mean reward is ${reward.toFixed(3)}.`);
      addReward(reward);
      fill(
        'metrics',
        Object.entries(metrics).map(([name, value]) => [name, value.toFixed(4)]),
      );
      const shown = responses.filter((_, row) => row % 8 === 0).slice(0, 8);
      fill(
        'responses',
        shown.map(({ prompt, text, isRight }) => [prompt, text, isRight ? 'right' : 'wrong']),
      );
    }
  };
}

function readSettings(): Settings {
  const data = new FormData(form);
  const number = (name: string) => Number(data.get(name));
  return {
    recipe: data.get('recipe') as Settings['recipe'],
    seed: number('seed'),
    warmSteps: number('warmSteps'),
    steps: number('steps'),
    prompts: number('prompts'),
    tests: number('tests'),
  };
}

async function run() {
  const [settings, show] = [readSettings(), newDisplay()];
  const stopping = new AbortController();
  stop.onclick = () => stopping.abort();
  [start.disabled, stop.disabled] = [true, false];
  say('Compiling the shaders…');
  try {
    for await (const progress of train(settings)) {
      show(progress, settings);
      if (stopping.signal.aborted) break;
    }
    say(stopping.signal.aborted ? 'Stopped.' : 'Finished.');
  } catch (error) {
    say(`Training failed. ${String(error)}`);
    console.error(error);
  } finally {
    [start.disabled, stop.disabled] = [false, true];
  }
}

element('recipe').append(...Object.keys(recipes).map((name) => new Option(name)));
newDisplay();
form.addEventListener('submit', (event) => {
  event.preventDefault();
  void run();
});

// A browser that has the API may still find no adapter.
if ('gpu' in navigator && (await tf.setBackend('webgpu'))) {
  registerWebGpuKernels();
  element('backend').textContent = `Backend: ${tf.getBackend()}`;
  start.disabled = false;
  say('Ready.');
} else {
  say(
    'This page needs WebGPU, which this browser does not offer here. Use a browser that has it, with hardware acceleration on, and open the page from localhost or over HTTPS.',
  );
}
