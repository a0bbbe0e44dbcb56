vec3 shade() {
    float texel = 1.0 / textureSize(albedo, 0).x;
    vec2 uv = gl_FragCoord.xy / vec2(1920, 1080);
    vec3 blurred = vec3(0);
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            blurred += texture(albedo, uv + vec2(x, y) * texel).rgb * ((2 - abs(x)) * (2 - abs(y)) / 16.0);
    vec3 x = blurred * (1.5 - smoothstep(0.2, 0.8, length(uv - 0.5)));
    return pow(x * (x * 2.51 + 0.03) / (x * (x * 2.43 + 0.59) + 0.14), vec3(1.0 / 2.2));
}
