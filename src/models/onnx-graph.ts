import { create, type MessageInitShape, toBinary } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  type AttributeProtoSchema,
  ModelProtoSchema,
  type NodeProtoSchema,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';

const IR_VERSION = 8n;
const OPSET = 17n;
/** ONNX Runtime's own operators, such as fused attention. Write them as `com.microsoft.Name`. */
const RUNTIME_DOMAIN = 'com.microsoft';
/** Smaller constants stay in the graph, where shape inference can read them. */
const LEAST_BYTES_APART = 4096;
const PAGE_BYTES = 4096;
const ELEMENT_TYPES = { float32: DataType.FLOAT, int32: DataType.INT32 };

/** A number is an integer attribute, and `{ float }` a real one. */
export type Attribute = number | number[] | string | { float: number };

/** A string stands for a size that may vary. */
export type Shape = (number | string)[];

/** Builds an ONNX model whose outputs are 32-bit floats. Values are known by the names that the methods return. */
export class OnnxGraph {
  private readonly nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  private readonly constants: MessageInitShape<typeof TensorProtoSchema>[] = [];
  private readonly inputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  private readonly outputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];

  constructor(private readonly name: string) {}

  input(name: string, shape: Shape, type: keyof typeof ELEMENT_TYPES = 'float32'): string {
    this.inputs.push(describe(name, shape, ELEMENT_TYPES[type]));
    return name;
  }

  output(name: string, value: string, shape: Shape): void {
    this.nodes.push({ opType: 'Identity', input: [value], output: [name] });
    this.outputs.push(describe(name, shape));
  }

  floats(values: ArrayLike<number>, shape: number[]): string {
    return this.constant(new Float32Array(values), shape, DataType.FLOAT);
  }

  /** For quantised weights. */
  bytes(values: Int8Array | Uint8Array, shape: number[]): string {
    return this.constant(values, shape, values instanceof Int8Array ? DataType.INT8 : DataType.UINT8);
  }

  /** For shapes, axes and indices. */
  integers(values: number[], shape = [values.length]): string {
    return this.constant(BigInt64Array.from(values, BigInt), shape, DataType.INT64);
  }

  /** Adds an operator, and returns its output at position `outputIndex`. An empty name skips an input. */
  op(
    operator: string,
    inputs: string[],
    attributes: Record<string, Attribute> = {},
    outputIndex = 0,
  ): string {
    const opType = operator.replace(`${RUNTIME_DOMAIN}.`, '');
    const name = `${opType}_${this.nodes.length}`;
    this.nodes.push({
      opType,
      domain: opType === operator ? undefined : RUNTIME_DOMAIN,
      name,
      input: inputs,
      output: [...new Array<string>(outputIndex).fill(''), name],
      attribute: Object.entries(attributes).map(([key, value]) => attribute(key, value)),
    });
    return name;
  }

  /** The bytes of the .onnx file. */
  encode(metadata: Record<string, string> = {}): Uint8Array {
    const { name, nodes, constants, inputs, outputs } = this;
    const model = create(ModelProtoSchema, {
      irVersion: IR_VERSION,
      producerName: 'fovea',
      opsetImport: [
        { version: OPSET },
        ...(nodes.some(({ domain }) => domain) ? [{ domain: RUNTIME_DOMAIN, version: 1n }] : []),
      ],
      graph: { name, node: nodes, initializer: constants, input: inputs, output: outputs },
      metadataProps: Object.entries(metadata).map(([key, value]) => ({ key, value })),
    });
    return toBinary(ModelProtoSchema, model);
  }

  /**
   * Moves the large constants out of the graph, and returns the parts of a file that must lie beside it under
   * `fileName`. The runtime maps that file instead of parsing and copying it, so a large model opens quickly.
   */
  takeWeights(fileName: string): Uint8Array[] {
    const parts: Uint8Array[] = [];
    let offset = 0;
    for (const constant of this.constants) {
      const { rawData } = constant;
      if (!rawData || rawData.length < LEAST_BYTES_APART) continue;
      const place = { location: fileName, offset, length: rawData.length };
      constant.rawData = undefined;
      constant.dataLocation = DataLocation.EXTERNAL;
      constant.externalData = Object.entries(place).map(([key, value]) => ({ key, value: String(value) }));
      const padding = new Uint8Array((PAGE_BYTES - (rawData.length % PAGE_BYTES)) % PAGE_BYTES);
      parts.push(rawData, padding);
      offset += rawData.length + padding.length;
    }
    return parts;
  }

  private constant(
    values: Float32Array | BigInt64Array | Int8Array | Uint8Array,
    shape: number[],
    dataType: DataType,
  ): string {
    if (shape.reduce((size, length) => size * length, 1) !== values.length) {
      throw new Error(`${values.length} values do not fill the shape [${shape}].`);
    }
    const name = `constant_${this.constants.length}`;
    this.constants.push({
      name,
      dims: shape.map(BigInt),
      dataType,
      rawData: new Uint8Array(values.buffer as ArrayBuffer, values.byteOffset, values.byteLength),
    });
    return name;
  }
}

function describe(
  name: string,
  shape: Shape,
  elemType = DataType.FLOAT,
): MessageInitShape<typeof ValueInfoProtoSchema> {
  const dim = shape.map((size) => ({
    value:
      typeof size === 'string'
        ? { case: 'dimParam' as const, value: size }
        : { case: 'dimValue' as const, value: BigInt(size) },
  }));
  return { name, type: { value: { case: 'tensorType', value: { elemType, shape: { dim } } } } };
}

function attribute(name: string, value: Attribute): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: BigInt(value) };
  if (typeof value === 'string')
    return { name, type: AttributeType.STRING, s: new TextEncoder().encode(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
  return { name, type: AttributeType.FLOAT, f: value.float };
}
