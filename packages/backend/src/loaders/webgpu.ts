import { gistOf, instantiate, type Loader, Obstacle } from './loader.js';

type Adapter = { info: { description: string; device: string; isFallbackAdapter: boolean } };
type Gpu = { requestAdapter(options: { powerPreference: string }): Promise<Adapter | null> };

const reinstall = 'Run "npm install webgpu @tensorflow/tfjs-backend-webgpu".';

async function importing<Module>(name: string, module: Promise<Module>): Promise<Module> {
  try {
    return await module;
  } catch (cause) {
    throw new Obstacle(`${name} does not load (${gistOf(cause)}).`, reinstall, { cause });
  }
}

/** TensorFlow.js looks for WebGPU where a browser has it, and only while it is being imported. */
async function provideGpu(): Promise<Gpu> {
  const scope = globalThis as { navigator?: { gpu?: Gpu } };
  if (scope.navigator?.gpu) return scope.navigator.gpu;
  const { create, globals } = await importing('The package webgpu', import('webgpu'));
  Object.assign(globalThis, globals);
  return ((scope.navigator ??= {}).gpu = create([]) as unknown as Gpu);
}

let device: string | undefined;

export const loadWebGpu: Loader = async () => {
  if (device !== undefined) return device;
  const gpu = await provideGpu();
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) {
    throw new Obstacle(
      'WebGPU found no adapter.',
      "Install your GPU's driver and, on Linux, the Vulkan loader (libvulkan1 on Debian).",
    );
  }
  await importing('@tensorflow/tfjs-backend-webgpu', import('@tensorflow/tfjs-backend-webgpu'));
  await instantiate('webgpu');
  const { description, device: model, isFallbackAdapter } = adapter.info;
  device = `${isFallbackAdapter ? 'software device on the CPU' : 'GPU'} (${description || model})`;
  return device;
};
