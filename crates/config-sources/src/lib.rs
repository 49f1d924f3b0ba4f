//! Declare an app's layered configuration, load it with origins and edit it without loss.
