// On llvmpipe, fetching 8-bit texels is quicker than nine nearest lookups, four bilinear ones, or float texels.
vec3 at(int x, int y) {
    return texelFetch(picture, clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), ivec2(1919, 1079)), 0).rgb;
}

vec3 row(int y) { return at(-1, y) + at(0, y) * 2.0 + at(1, y); }

vec3 shade() {
    vec3 blurred = row(-1) + row(0) * 2.0 + row(1);
    vec3 x = blurred * ((1.5 - smoothstep(0.2, 0.8, length(gl_FragCoord.xy / vec2(1920, 1080) - 0.5))) / 16.0);
    return pow(x * (x * 2.51 + 0.03) / (x * (x * 2.43 + 0.59) + 0.14), vec3(1.0 / 2.2));
}
