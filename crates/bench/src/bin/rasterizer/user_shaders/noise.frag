float hash(vec2 cell) {
    vec2 q = fract(cell * 0.1031);
    q += dot(q, q + 33.33);
    return fract((q.x + q.y) * q.x);
}

float noise(vec2 point) {
    vec2 cell = floor(point), s = smoothstep(0.0, 1.0, point - cell);
    float below = mix(hash(cell), hash(cell + vec2(1, 0)), s.x);
    return mix(below, mix(hash(cell + vec2(0, 1)), hash(cell + vec2(1, 1)), s.x), s.y);
}

vec3 shade() {
    float turbulence = 0.0;
    for (int octave = 0; octave < 5; octave++) {
        float k = exp2(octave);
        turbulence += noise(t * (6.0 * k)) / k;
    }
    float veins = 0.5 + 0.5 * sin(t.x * 20.0 + 4.0 * turbulence);
    float light = max(dot(normalize(n), vec3(0.48, 0.6, 0.64)), 0.0);
    return mix(vec3(0.2, 0.25, 0.3), vec3(0.95, 0.9, 0.85), veins) * (0.2 + 0.8 * light);
}
