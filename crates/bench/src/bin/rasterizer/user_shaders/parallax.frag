const int LAYERS = 16;

vec3 shade() {
    vec3 N = normalize(n), V = normalize(-p), T = normalize(cross(N, vec3(0.1, 0.9, 0.2)));
    vec2 stride = vec2(dot(V, T), dot(V, cross(N, T))) * (0.02 / LAYERS) / (abs(dot(V, N)) + 0.3), uv = t;
    float depth = 0.0;
    for (int layer = 0; layer < LAYERS; layer++) {
        float ahead = clamp((textureLod(albedo, uv, 0.0).g - depth) * LAYERS, 0.0, 1.0);
        if (ahead <= 0.0) break;
        uv -= stride * ahead;
        depth += ahead / LAYERS;
    }
    return textureLod(albedo, uv, 0.0).rgb * (0.2 + 0.8 * max(dot(N, vec3(0.48, 0.6, 0.64)), 0.0));
}
