// From any decoded picture to upright, square-pixel, progressive, 8-bit BT.709.
import {
  AV_FRAME_DATA_DISPLAYMATRIX,
  AV_FRAME_FLAG_INTERLACED,
  AV_PKT_DATA_DISPLAYMATRIX,
  type AVColorSpace,
  type AVPixelFormat,
  AVCOL_PRI_BT2020,
  AVCOL_PRI_SMPTE432,
  AVCOL_RANGE_UNSPECIFIED,
  AVCOL_SPC_BT470BG,
  AVCOL_SPC_BT709,
  AVCOL_SPC_RESERVED,
  AVCOL_SPC_SMPTE170M,
  AVCOL_SPC_UNSPECIFIED,
  AVCOL_TRC_ARIB_STD_B67,
  AVCOL_TRC_SMPTE2084,
} from 'node-av/constants';
import { avGetPixFmtName, type Frame, type Stream } from 'node-av/lib';
import { fitInside, pictureOfHeight, type Size, uprightFilters } from './geometry.js';

export const TO_BT709 = 'out_color_matrix=bt709:out_range=tv';
/** ITU-R BT.2408: in HDR, paper white is at 203 cd/m². */
const REFERENCE_WHITE_NITS = 203;

/** The size at which a picture is kept: as it would be shown, but no more than `maxHeight` allows. */
export function normalSize(stream: Stream, frame: Frame, maxHeight: number): Size {
  return fitInside(shownSize(stream, frame), pictureOfHeight(maxHeight));
}

/** Pictures that differ in shape from `size`, as after a change in mid-stream, get bars. */
export function normalisingFilters(stream: Stream, frame: Frame, size: Size): string[] {
  const upright = orientation(stream, frame);
  const fitted = fitInside(shownSize(stream, frame), size, true);
  const isSameShape = size.width - fitted.width <= 4 && size.height - fitted.height <= 4;
  const { width, height } = isSameShape ? size : fitted;
  const scale = upright.swapsAxes ? `scale=${height}:${width}` : `scale=${width}:${height}`;
  const format = avGetPixFmtName(frame.format as AVPixelFormat) ?? '';
  const matrix = format.startsWith('yuv') ? matrixOf(frame) : null;
  return [
    ...(frame.hasFlags(AV_FRAME_FLAG_INTERLACED) ? ['bwdif=mode=send_frame:deint=interlaced'] : []),
    ...(/^yuva|^gbrap|^ya|^pal8|rgba|argb|bgra|abgr/.test(format)
      ? ['format=gbrap,premultiply=inplace=1']
      : []),
    ...(matrix && matrix !== frame.colorSpace ? [`setparams=colorspace=${matrix}`] : []),
    // The scaler assumes as much, but copies every picture unless it is told.
    ...(matrix && frame.colorRange === AVCOL_RANGE_UNSPECIFIED && !format.startsWith('yuvj')
      ? ['setparams=range=tv']
      : []),
    ...colourFilters(frame, matrix, scale),
    'format=yuv420p',
    ...upright.filters,
    ...(isSameShape ? [] : [`pad=${size.width}:${size.height}:-1:-1`]),
    'setsar=1',
    'setparams=field_mode=prog:range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709',
    // A leftover rotation or HDR note would be written into the new stream.
    'sidedata=mode=delete',
  ];
}

export function isHdr(frame: Frame): boolean {
  return [AVCOL_TRC_SMPTE2084, AVCOL_TRC_ARIB_STD_B67].includes(frame.colorTrc);
}

/** Players take untagged HD for BT.709 and the rest for BT.601. */
function matrixOf({ colorSpace, width, height }: Frame): AVColorSpace {
  if (![AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_RESERVED].includes(colorSpace)) return colorSpace;
  return width >= 1280 || height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

function colourFilters(frame: Frame, matrix: AVColorSpace | null, scale: string): string[] {
  if (isHdr(frame)) {
    return [
      scale,
      `zscale=min=2020_ncl:pin=2020:t=linear:npl=${REFERENCE_WHITE_NITS}:p=709:m=gbr`,
      'format=gbrpf32le',
      `tonemap=reinhard:desat=0:peak=${1000 / REFERENCE_WHITE_NITS}`,
      'zscale=t=709:m=709:r=tv',
    ];
  }
  if ([AVCOL_PRI_BT2020, AVCOL_PRI_SMPTE432].includes(frame.colorPrimaries)) {
    return [scale, 'zscale=tin=709:t=709:p=709:m=709:r=tv'];
  }
  if (matrix === AVCOL_SPC_SMPTE170M || matrix === AVCOL_SPC_BT470BG) {
    // The scaler would go by way of RGB, which takes longer than decoding does.
    return [
      `${scale}:out_color_matrix=${matrix}:out_range=tv`,
      'format=yuv420p',
      'colorspace=all=bt709:iall=bt709:ispace=smpte170m:irange=tv:range=tv:fast=1',
    ];
  }
  return [`${scale}:${TO_BT709}`];
}

export function shownSize(stream: Stream, frame: Frame): Size {
  const pixel = [stream.sampleAspectRatio, frame.sampleAspectRatio].find(
    ({ num, den }) => num > 0 && den > 0,
  );
  const width = frame.width * (pixel ? pixel.num / pixel.den : 1);
  return orientation(stream, frame).swapsAxes
    ? { width: frame.height, height: width }
    : { width, height: frame.height };
}

export function orientation(stream: Stream, frame: Frame): ReturnType<typeof uprightFilters> {
  return uprightFilters(
    stream.codecpar.getCodedSideData(AV_PKT_DATA_DISPLAYMATRIX) ??
      frame.getSideData(AV_FRAME_DATA_DISPLAYMATRIX),
  );
}
