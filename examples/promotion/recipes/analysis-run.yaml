# Clears a Bundle once the AnalysisRun that Argo Rollouts starts for it has succeeded,
# and the Rollout is Healthy.
# The account needs get and patch on the Rollout, which has a background analysis.
apiVersion: gate.sh/v1alpha1
kind: PromotionGate
metadata: {name: analysis-run}
spec:
  admits: [{source: shop}]
  serviceAccountName: promoter
  steps:
    - name: set-image
      patch:
        target: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: shop}
        type: json
        body:
          - op: replace
            path: /spec/template/spec/containers/0/image
            value: "${{ artifacts.web.repo }}:${{ artifacts.web.version }}"
          - op: add
            path: /spec/strategy/canary/analysis/analysisRunMetadata
            value: {labels: {bundle: "${{ bundle.name }}"}}
  verify:
    - name: Analysis
      selector:
        apiVersion: argoproj.io/v1alpha1
        kind: AnalysisRun
        labelSelector: {matchLabels: {bundle: "${{ bundle.name }}"}}
      # Runs from an earlier crossing of this Bundle never count, so do not ask for all.
      validators: [{ready: {}, atLeast: {count: 1}}]
    # An aborted Rollout stops its run, which then counts as Successful.
    - name: Rollout
      selector: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: shop}
      validators: [ready: {}]
