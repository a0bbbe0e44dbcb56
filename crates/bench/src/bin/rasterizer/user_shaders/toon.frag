vec3 shade() {
    vec3 N = normalize(n), V = normalize(-p), L = vec3(0.48, 0.6, 0.64);
    float bands = ceil(max(dot(N, L), 0.0) * 4.0) * 0.2 + 0.2;
    bool shines = pow(max(dot(N, normalize(V + L)), 0.0), 60.0) > 0.5;
    vec3 lit = shines ? vec3(1) : texture(albedo, t).rgb * bands;
    return abs(dot(N, V)) < 0.25 ? vec3(0) : lit;
}
