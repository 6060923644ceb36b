podNodeSelectorPluginConfig:
  clusterDefaultNodeSelector: pool=shared
  listed: pool=shared,disk=ssd
