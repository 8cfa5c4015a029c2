#include "core/model/argument_store.h"
