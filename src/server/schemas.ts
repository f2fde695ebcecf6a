// Checks what the pages send. Anything else is dropped.
import { z } from 'zod';
import { participantSchema } from '../station/profiles.js';
import { screenSizeSchema } from '../station/station-file.js';
import type { Consent, OperatorAction, PlayerReport, StationAction } from './messages.js';

const count = z.int().min(0);
const clockS = z.number();

const nextViewer = z.object({
  participant: participantSchema.nullable(),
  group: z.string().max(80).nullable(),
});

export const consentSchema: z.ZodType<Consent> = nextViewer.extend({
  record: z.boolean(),
  setUp: z.boolean(),
});

export const reportSchema: z.ZodType<PlayerReport> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('shown'), clockS, segmentIndex: count, frame: count }),
  z.object({
    type: z.literal('hold'),
    clockS,
    reason: z.enum(['paused', 'hidden', 'waiting', 'set-up', 'rating']),
  }),
  z.object({ type: z.literal('flat'), clockS, luminance: z.number().min(0).max(1) }),
  z.object({ type: z.literal('unplayable'), segmentIndex: count }),
  z.object({ type: z.literal('reached'), streamS: z.number() }),
  z.object({ type: z.literal('answer'), key: z.string(), value: z.int().min(1).nullable() }),
  z.object({
    type: z.literal('pointer'),
    at: z.object({ x: z.number(), y: z.number() }).nullable(),
    deliberate: z.boolean(),
  }),
  z.object({ type: z.literal('layout'), pictureShare: z.number().positive().max(1) }),
]);

export const stationActionSchema: z.ZodType<StationAction> = z.discriminatedUnion('name', [
  z.object({ name: z.enum(['pause', 'resume', 'end', 'hand-back']) }),
  z.object({
    name: z.enum([
      'setup-begin',
      'setup-next',
      'setup-skip',
      'setup-quit',
      'setup-screen',
      'setup-calibrate',
    ]),
  }),
  z.object({ name: z.literal('screen'), size: screenSizeSchema }),
  z.object({ name: z.literal('surface'), surface: z.string().min(1).max(200) }),
]);

export const operatorActionSchema: z.ZodType<OperatorAction> = z.union([
  stationActionSchema,
  z.object({ name: z.literal('skip') }),
  z.object({ name: z.literal('note'), text: z.string().trim().min(1).max(2000) }),
  z.object({ name: z.literal('next-viewer'), viewer: nextViewer.nullable() }),
  z.object({ name: z.enum(['pin', 'ban', 'unban']), clipId: z.string().max(200) }),
]);
