// The library's one list of exports.

export { type Home, locateHome } from './files/home.js';
export { play, type PlayOptions, type RunningFovea } from './server/play.js';

export { Engine, ENGINE_VERSION, type EngineOptions } from './engine/engine.js';
export type * from './engine/messages.js';
export type { ViewerProfile } from './interest/profile.js';
export type { Appeal, Join, Option, Playing, Policy, Situation } from './queue/policy.js';
export { frameAt, type Segment, streamTimeS } from './queue/segment.js';
export { SegmentList } from './queue/segment-list.js';
export { DEFAULT_SETTINGS, type SequenceItem, type Settings } from './queue/settings.js';

export { EYE_LAG_S, EyeStream, eyeSteps } from './gaze/eye-stream.js';
export type { GazeFile, GazeFileOptions, GazeRecording } from './gaze/recording.js';
export type * from './gaze/sample.js';
export type { EyeStep, Fixation, Movement, SignalQuality } from './gaze/step.js';
export type { PupilStatus } from './gaze/tracker-status.js';
export { PupilBridge, type PupilBridgeOptions } from './pupil/bridge.js';
export { type MockPupil, type MockPupilOptions, startMockPupil } from './pupil/mock.js';
export { openGaze } from './recordings/open-gaze.js';
export type { Tracker } from './station/sources/custom.js';

export type * from './fvid/footage.js';
export { openFvid } from './library/fvid-file.js';
export { ingest, type IngestOptions, type IngestResult } from './library/ingest.js';
export { type ClipDetails, type ClipEdit, Library } from './library/library.js';

export type { Forecast } from './interest/forecast.js';
export { ForecastCorrection } from './interest/forecast-correction.js';
export { type ForecastRequest, ForecastWindow } from './interest/forecast-window.js';
export { type Forecaster, openForecaster } from './lstm/forecaster.js';

export { type Erasure, eraseParticipant, planErasure } from './study/erase.js';
export { type ExportOptions, exportSessions } from './study/export.js';
export { makeReport, type Report, type ReportOptions } from './study/report.js';
export { tidyHome, type Tidying, type TidyOptions } from './study/tidy.js';

export { readSession, SessionReader, type SessionSummary } from './session/reader.js';
export { listSessions } from './session/summaries.js';
export type { Reaction, View, Viewer, ViewerFactory, ViewerSetup } from './simulation/viewer.js';
export { simulate, type SimulateOptions, type SimulationReport } from './headless/simulate.js';
export { replaySession, type SessionReplay, type SessionReplayOptions } from './headless/replay-session.js';

export { drawWindow } from './analysis/activity/draw.js';
export { type ActivityEvaluation, evaluateActivity } from './analysis/activity/evaluate.js';
export type { ActivityLabel } from './analysis/activity/label.js';
export { type LabelledRecording, readLabelledFolder } from './analysis/activity/labelled-folder.js';
export { askModel, type AskOptions, type ModelLabel } from './analysis/activity/llm/ask.js';
export type { ActivityClass } from './analysis/activity/llm/classes.js';
export { Endpoint, type EndpointOptions } from './analysis/activity/llm/endpoint.js';
export { classifyWindow, type LocalLabel } from './analysis/activity/local/classify.js';
export { type ActivityModel, openActivityModel, saveActivityModel } from './analysis/activity/local/model.js';
export { trainActivityModel } from './analysis/activity/local/train.js';
export type { GazeForm } from './analysis/activity/names.js';
export { type GazeWindow, gazeWindows, type WindowOptions } from './analysis/activity/windows.js';

export { captionSession } from './analysis/captions/caption-session.js';
export { Captioner, type CaptionerOptions } from './analysis/captions/captioner.js';
export { evaluateCaptions } from './analysis/captions/evaluate.js';
export { gazeView } from './analysis/captions/gaze-view.js';
export { plotCaptions } from './analysis/captions/plot.js';
export { readSights } from './analysis/captions/read-sights.js';
export type { RankedCaption } from './analysis/captions/score.js';
export { type Hit, MomentSearch, searchMoments } from './analysis/captions/search.js';
export type { Sight } from './analysis/captions/sight.js';
export { captionStatus } from './analysis/captions/status.js';
export { sessionCaptions } from './analysis/captions/store.js';

export {
  type Prediction,
  type PredictOptions,
  predictVideo,
} from './analysis/head/forecast/predict-video.js';
export { type LabelOptions, labelVideo, type VideoLabels } from './analysis/head/label/label-video.js';
export { type PrepareOptions, prepareSet } from './analysis/head/prepare/prepare-set.js';
