import type { Home } from '../files/home.js';
import type { Library } from '../library/library.js';
import { type Forecaster, openForecaster } from '../lstm/forecaster.js';
import { seededRandom } from '../math/random.js';
import { DEFAULT_SETTINGS, type Settings } from '../queue/settings.js';
import type { StudyPlace } from '../session/format.js';
import type { SessionSummary } from '../session/reader.js';
import { listSessions } from '../session/summaries.js';
import { playedSequence } from '../recordings/played-sequence.js';
import type { Programme, SessionPlan } from '../station/programme.js';
import { sessionCuts } from '../recordings/session-steps.js';
import type { Consent, StudyState } from '../station/state.js';
import { assign, inBalancedOrder, type Taken, topicsOf } from './assignment.js';
import { issueCode } from './codes.js';
import { readStudy } from './study-store.js';
import type { Study } from './study.js';

export interface StudyRunOptions {
  home: Home;
  library: Library;
  /** The sessions that are being recorded, at any station. */
  recordingIds(): string[];
}

/** Gives each participant their place in a study, and the session that goes with it. */
export class StudyRun implements Programme {
  readonly study: StudyState;

  private constructor(
    id: string,
    private readonly file: Study,
    private readonly forecaster: Forecaster,
    private readonly options: StudyRunOptions,
  ) {
    // This also finds footage that has gone, before anyone sits down.
    const headers = [...new Set(file.clips.map(({ hash }) => hash))].map(
      (hash) => options.library.footage(hash).header,
    );
    const videosS = headers.reduce((sum, { frameCount, fps }) => sum + frameCount / fps, 0);
    const { name, mode, groups, questions, minutes } = file;
    this.study = {
      id,
      name,
      mode,
      groups,
      asksQuestions: questions.length > 0,
      lengthS: mode === 'stream' ? 60 * minutes : videosS,
    };
  }

  static async open(id: string, options: StudyRunOptions): Promise<StudyRun> {
    const file = readStudy(id, options.home);
    const forecaster = await openForecaster(file.model ?? undefined, options.home);
    try {
      if (forecaster.hash !== file.modelHash) {
        throw new Error(
          `The forecast model has changed since "${file.name}" was made, so later participants would meet another instrument. Put the model back, or make a new study.`,
        );
      }
      return new StudyRun(id, file, forecaster, options);
    } catch (error) {
      await forecaster.close();
      throw error;
    }
  }

  plan({ record, participant, group }: Consent): SessionPlan {
    const { file, forecaster, study } = this;
    const { sessions } = listSessions(this.options.home);
    const own = sessions.filter((session) => session.study?.id === study.id);
    const label = file.groups.find((known) => known === group) ?? null;
    const place = assign(study.id, file, this.taken(own), label);
    return {
      participant: record ? (participant ?? issueCode(this.options.home, sessions)) : null,
      groups: label ? [label] : [],
      seed: Math.floor(2 ** 31 * seededRandom(file.seed, -1 - own.length).uniform()),
      settings: { ...DEFAULT_SETTINGS, ...this.settingsFor(place) },
      forecaster,
      clips: file.clips,
      study: place,
      script: {
        stop: file.mode === 'stream' ? study.lengthS : 'after-each-clip',
        questions: record ? file.questions : [],
      },
    };
  }

  close(): Promise<void> {
    return this.forecaster.close();
  }

  private taken(sessions: readonly SessionSummary[]): Taken[] {
    const running = this.options.recordingIds();
    return sessions
      .filter(({ id, completed }) => completed || running.includes(id))
      .map(({ id, study, groups = [], completed }) => ({ sessionId: id, place: study!, groups, completed }));
  }

  private settingsFor({ condition, order, follows }: StudyPlace): Partial<Settings> {
    const { clips, conditions, seed } = this.file;
    if (condition === null) {
      return {
        policy: 'fixed',
        sequence: inBalancedOrder(clips, order, seed).map(({ id }) => ({ clipId: id, whole: true })),
      };
    }
    const { policy, smoothness } = conditions.find(({ name }) => name === condition)!;
    return {
      policy,
      smoothness: smoothness ?? DEFAULT_SETTINGS.smoothness,
      openingTopics: inBalancedOrder(topicsOf(this.file), order, seed),
      sequence: follows ? playedSequence(sessionCuts(follows, this.options.home)) : [],
    };
  }
}
