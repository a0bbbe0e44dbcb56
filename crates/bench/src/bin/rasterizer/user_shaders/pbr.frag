const float PI = 3.14159265;
const vec3 LIGHTS[4] = vec3[](vec3(20, 20, 20), vec3(-20, 20, 0), vec3(0, -20, 10), vec3(5, 0, 20));

float ndf(float n_h, float alpha) {
    float alpha2 = alpha * alpha, d = n_h * n_h * (alpha2 - 1.0) + 1.0;
    return alpha2 / (PI * d * d);
}

float visibility(float cosine, float alpha) {
    float k = 0.5 * alpha;
    return 0.5 / (cosine * (1.0 - k) + k);
}

vec3 shade() {
    vec3 color = texture(albedo, t).rgb, N = normalize(n), V = normalize(-p), light = color * 0.03;
    float metallic = color.b, roughness = 0.3 + 0.5 * color.g, alpha = roughness * roughness;
    vec3 diffuse = color * (1.0 - metallic) / PI, f0 = mix(vec3(0.04), color, metallic);
    for (int i = 0; i < 4; i++) {
        vec3 offset = LIGHTS[i] - p, L = normalize(offset), H = normalize(L + V);
        float n_l = max(dot(N, L), 0.0), n_v = max(dot(N, V), 0.0);
        vec3 fresnel = mix(f0, vec3(1), pow(1.0 - clamp(dot(H, V), 0.0, 1.0), 5.0));
        float specular = ndf(max(dot(N, H), 0.0), alpha) * visibility(n_l, alpha) * visibility(n_v, alpha);
        light += (diffuse + fresnel * specular) * n_l * 1500.0 / dot(offset, offset);
    }
    return light / (light + 1.0);
}
