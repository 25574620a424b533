import wabt from "wabt";

export const MARKUP = '</script><img src=x onerror="document.title=1"><!--<script>';

/** `area` is inlined into `total`, and then meets a second shape on line 2. */
export const SHAPES = `function area(shape: { width: number; height: number }): number {
  return shape.width * shape.height;
}

function total(shapes) {
  let sum = 0; // ${MARKUP}
  for (let i = 0; i < shapes.length; i++) sum += area(shapes[i]);
  return sum;
}

const shapes = Array.from({ length: 20 }, (_, i) => ({ width: i, height: 2 }));
new Array(3000).fill(shapes).forEach(total);
console.log(total([{ ${JSON.stringify(MARKUP)}: 0, width: 6, height: 7 }]));
`;

const TRIANGLE = `(module
  (memory (export "memory") 1)
  (func $triangle (param $n i32) (result i32) (local $sum i32)
    (loop $again
      (local.set $sum (i32.add (local.get $sum) (local.get $n)))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (local.get $sum))
  (func (export "_start")
    (f64.store offset=16 (i32.const 0) (f64.const 1.5))
    (i64.store (i32.const 0) (i64.const -5))
    (memory.fill (i32.const 0) (i32.const 0) (call $triangle (i32.const 100)))))`;

export async function triangleModule() {
  return (await wabt()).parseWat("triangle.wat", TRIANGLE).toBinary({ write_debug_names: true }).buffer;
}
