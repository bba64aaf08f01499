// Draws each of `PROGRAMS`, and writes one line for it into the page: `refused LOG`, or `linked`
// and the channels of every picture. An input's value depends only on the seed and its name.
"use strict";

const SEEDS = 3;
const TEXELS = 4;
// A triangle over the whole picture, with unequal `w`, and a smaller one that faces the other way.
const CORNERS = [
  [-1, -1, 0, 1], [4.5, -1.5, 0.25, 1.5], [-2, 6, -0.5, 2],
  [-0.75, -0.5, 0, 1], [0.25, 1, 0.5, 1.25], [0.75, -0.25, 0, 1],
];
const ARRAYS = { f: Float32Array, i: Int32Array, ui: Uint32Array };

// For each GL type: the array that holds it, its size, and the call that sets a uniform of it.
const SHAPES = new Map();
for (const [name, kind] of [["FLOAT", "f"], ["INT", "i"], ["BOOL", "i"], ["UNSIGNED_INT", "ui"]]) {
  for (const rows of [1, 2, 3, 4]) {
    const type = WebGL2RenderingContext[rows === 1 ? name : `${name}_VEC${rows}`];
    SHAPES.set(type, { kind, columns: 1, rows, setter: `uniform${rows}${kind}v` });
  }
}
for (const columns of [2, 3, 4]) {
  for (const rows of [2, 3, 4]) {
    const size = columns === rows ? `${rows}` : `${columns}x${rows}`;
    const type = WebGL2RenderingContext[`FLOAT_MAT${size}`];
    SHAPES.set(type, { kind: "f", columns, rows, setter: `uniformMatrix${size}fv` });
  }
}

function madeUp(seed, name, kind, count) {
  let state = seed + 1;
  const next = (salt = 0) => (state = (Math.imul(state ^ salt, 1664525) + 1013904223) >>> 0);
  for (const character of name) next(character.charCodeAt(0));
  const [low, high] = kind === "f" ? [[0.1, 1], [-1, 1], [0, 4]][seed] : [0, 4];
  return ARRAYS[kind].from({ length: count }, () => low + ((high - low) * next()) / 2 ** 32);
}

// A context with every extension, which draws into floats.
function open(name) {
  const gl = document.createElement("canvas").getContext(name);
  gl.getSupportedExtensions().forEach((extension) => gl.getExtension(extension));
  const target = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, target);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F ?? gl.RGBA, SIZE, SIZE, 0, gl.RGBA, gl.FLOAT, null);
  gl.bindTexture(gl.TEXTURE_2D, null);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target, 0);
  gl.viewport(0, 0, SIZE, SIZE);
  gl.clearColor(BACKGROUND, BACKGROUND, BACKGROUND, BACKGROUND);
  return gl;
}

class Inputs {
  constructor(gl, program, seed) {
    Object.assign(this, { gl, program, seed, units: 0 });
  }

  indices(count) {
    return Array(this.gl.getProgramParameter(this.program, count)).keys();
  }

  bind() {
    const { gl, program } = this;
    for (const index of this.indices(gl.ACTIVE_UNIFORMS)) {
      const { name, size, type } = gl.getActiveUniform(program, index);
      for (let element = 0; element < size; element++) {
        this.setUniform(name.replace(/\[0\]$/, `[${element}]`), type);
      }
    }
    if (gl instanceof WebGL2RenderingContext) {
      for (const index of this.indices(gl.ACTIVE_UNIFORM_BLOCKS)) this.bindBlock(index);
    }
    for (const index of this.indices(gl.ACTIVE_ATTRIBUTES)) {
      this.bindAttribute(gl.getActiveAttrib(program, index));
    }
  }

  setUniform(name, type) {
    const { gl, program, seed } = this;
    const [location, shape] = [gl.getUniformLocation(program, name), SHAPES.get(type)];
    if (!location) return;
    if (!shape) return this.bindTexture(location, name, type);
    const values = madeUp(seed, name, shape.kind, shape.columns * shape.rows);
    gl[shape.setter](location, ...(shape.columns > 1 ? [false, values] : [values]));
  }

  // Samplers of other types read as black.
  bindTexture(location, name, type) {
    const { gl, seed } = this;
    gl.uniform1i(location, this.units);
    gl.activeTexture(gl.TEXTURE0 + this.units++);
    gl.bindTexture(gl.TEXTURE_2D, type === gl.SAMPLER_2D ? gl.createTexture() : null);
    if (type !== gl.SAMPLER_2D) return;
    const [floats, format] = [madeUp(seed, name, "f", 4 * TEXELS * TEXELS), gl.RGBA32F ?? gl.RGBA];
    gl.texImage2D(gl.TEXTURE_2D, 0, format, TEXELS, TEXELS, 0, gl.RGBA, gl.FLOAT, floats);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  }

  // Floats everywhere, and small numbers where the block has integers.
  bindBlock(block) {
    const { gl, program, seed } = this;
    const property = (name) => gl.getActiveUniformBlockParameter(program, block, name);
    const name = gl.getActiveUniformBlockName(program, block);
    const words = madeUp(seed, name, "f", property(gl.UNIFORM_BLOCK_DATA_SIZE) / 4);
    for (const index of property(gl.UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES)) {
      const query = (name) => gl.getActiveUniforms(program, [index], name)[0];
      const { kind, rows } = SHAPES.get(query(gl.UNIFORM_TYPE));
      for (let element = 0; kind !== "f" && element < query(gl.UNIFORM_SIZE); element++) {
        const offset = query(gl.UNIFORM_OFFSET) + element * query(gl.UNIFORM_ARRAY_STRIDE);
        new Int32Array(words.buffer, offset).set(madeUp(seed, name + offset, "i", rows));
      }
    }
    gl.uniformBlockBinding(program, block, block);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, block, gl.createBuffer());
    gl.bufferData(gl.UNIFORM_BUFFER, words, gl.STATIC_DRAW);
  }

  // An attribute whose name holds `pos` covers the picture.
  bindAttribute({ name, type }) {
    const { gl, program, seed } = this;
    const [first, { kind, columns }] = [gl.getAttribLocation(program, name), SHAPES.get(type)];
    for (let column = 0; first >= 0 && column < columns; column++) {
      const values = /pos/i.test(name) && kind === "f"
        ? new Float32Array(CORNERS.flat())
        : madeUp(seed, name + column, kind, 4 * CORNERS.length);
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, values, gl.STATIC_DRAW);
      gl.enableVertexAttribArray(first + column);
      if (kind === "f") gl.vertexAttribPointer(first + column, 4, gl.FLOAT, false, 0, 0);
      else gl.vertexAttribIPointer(first + column, 4, kind === "i" ? gl.INT : gl.UNSIGNED_INT, 0, 0);
    }
  }
}

function draw(gl, program, seed) {
  gl.useProgram(program);
  new Inputs(gl, program, seed).bind();
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawArrays(gl.TRIANGLES, 0, CORNERS.length);
  const channels = new Float32Array(4 * SIZE * SIZE);
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.FLOAT, channels);
  return channels.join(" ");
}

function run(gl, vertex, fragment) {
  const program = gl.createProgram();
  let log = "";
  for (const [stage, text] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    log += gl.getShaderInfoLog(shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    return `refused ${JSON.stringify(log + gl.getProgramInfoLog(program))}`;
  }
  return `linked ${Array.from({ length: SEEDS }, (_, seed) => draw(gl, program, seed)).join(" ")}`;
}

const report = document.querySelector("pre");
try {
  const contexts = { webgl: open("webgl"), webgl2: open("webgl2") };
  for (const [name, vertex, fragment] of PROGRAMS) {
    const line = run(contexts[name], vertex, fragment);
    if (contexts[name].isContextLost()) throw new Error(`the context was lost in:\n${fragment}`);
    report.append(`${line}\n`);
  }
} catch (error) {
  report.replaceChildren(error.stack);
}
