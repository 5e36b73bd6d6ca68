export { calibrateGr3, type Calibration, type CalibrationOptions } from './calibrate.js';
export { gr3, gr3Constraint, gr3Factors, type Gr3Options } from './gr3.js';
