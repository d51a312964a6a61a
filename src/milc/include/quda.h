/* The names that MILC takes from QUDA's own interface, for its eigensolver. MILC sets far more
 * members than have a meaning here. Those that follow "ignored" steer QUDA's algorithms, or have
 * only one value in MILC. */

#ifndef QUARKOS_QUDA_H
#define QUARKOS_QUDA_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { QUDA_SILENT, QUDA_SUMMARIZE, QUDA_VERBOSE, QUDA_DEBUG_VERBOSE } QudaVerbosity;
typedef enum { QUDA_EVEN_PARITY, QUDA_ODD_PARITY } QudaParity;
typedef enum { QUDA_BOOLEAN_FALSE, QUDA_BOOLEAN_TRUE } QudaBoolean;

typedef enum {
  QUDA_INVALID_PRECISION = 0,
  QUDA_HALF_PRECISION = 2,
  QUDA_SINGLE_PRECISION = 4,
  QUDA_DOUBLE_PRECISION = 8
} QudaPrecision;

typedef enum { QUDA_SU3_LINKS, QUDA_ASQTAD_FAT_LINKS, QUDA_ASQTAD_LONG_LINKS } QudaLinkType;
typedef enum { QUDA_MATPC_SOLUTION, QUDA_MAT_SOLUTION } QudaSolutionType;
typedef enum { QUDA_MATPC_EVEN_EVEN, QUDA_MATPC_ODD_ODD } QudaMatPCType;

/* Values of ignored members. */
enum {
  QUDA_ASQTAD_DSLASH,
  QUDA_CG_INVERTER,
  QUDA_CPU_FIELD_LOCATION,
  QUDA_DAG_NO,
  QUDA_DEGRAND_ROSSI_GAMMA_BASIS,
  QUDA_DIRAC_ORDER,
  QUDA_DIRECT_SOLVE,
  QUDA_EIG_BLK_TR_LANCZOS,
  QUDA_EIG_TR_LANCZOS,
  QUDA_GAUGE_FIXED_NO,
  QUDA_INVALID_INVERTER,
  QUDA_L2_RELATIVE_RESIDUAL,
  QUDA_LAPLACE_DSLASH,
  QUDA_MASS_NORMALIZATION,
  QUDA_MILC_GAUGE_ORDER,
  QUDA_NORMOP_PC_SOLVE,
  QUDA_PERIODIC_T,
  QUDA_POWER_BASIS,
  QUDA_PRESERVE_SOURCE_YES,
  QUDA_RECONSTRUCT_NO,
  QUDA_SPECTRUM_SR_EIG,
  QUDA_STAGGERED_DSLASH,
  QUDA_STAGGERED_PHASE_MILC,
  QUDA_STAGGERED_PHASE_NO
};

typedef struct {
  QudaLinkType type;
  QudaPrecision cpu_prec;
  /* ignored */
  QudaPrecision cuda_prec, cuda_prec_sloppy, cuda_prec_precondition, cuda_prec_eigensolver,
      cuda_prec_refinement_sloppy;
  int X[4], reconstruct, reconstruct_sloppy, reconstruct_precondition, reconstruct_eigensolver,
      reconstruct_refinement_sloppy, gauge_order, t_boundary, gauge_fix, staggered_phase_type,
      ga_pad, mom_ga_pad;
  double anisotropy, tadpole_coeff, scale;
} QudaGaugeParam;

typedef struct {
  QudaSolutionType solution_type; /* QUDA_MATPC_SOLUTION: one parity */
  QudaMatPCType matpc_type;
  QudaPrecision cpu_prec;
  /* ignored */
  QudaPrecision cuda_prec, cuda_prec_sloppy, cuda_prec_precondition, cuda_prec_eigensolver,
      cuda_prec_refinement_sloppy;
  int verbosity, verbosity_precondition, dslash_type, solve_type, dagger, mass_normalization,
      laplace3D, preserve_source, gamma_basis, dirac_order, input_location, output_location,
      native_blas_lapack, inv_type, inv_type_precondition, maxiter, maxiter_precondition,
      use_alternative_reliable, use_sloppy_partial_accumulator, solution_accumulator_pipeline,
      pipeline, Ls, residual_type, heavy_quark_check, Nsteps, gcrNkrylov, ca_basis;
  double mass, kappa, tol, tol_restart, tol_hq, tol_precondition, reliable_delta, ca_lambda_min,
      ca_lambda_max;
} QudaInvertParam;

typedef struct {
  QudaInvertParam* invert_param;
  int n_conv; /* how many modes */
  double tol; /* for the norm of each one's residual */
  /* ignored */
  int eig_type, spectrum, n_ev, n_ev_deflate, n_kr, block_size, max_restarts, batched_rotate,
      check_interval, poly_deg, save_prec, require_convergence, use_norm_op, use_pc, use_dagger,
      compute_gamma5, compute_svd, use_eigen_qr, use_poly_acc, arpack_check, io_parity_inflate,
      partfile;
  double qr_tol, a_min, a_max;
  char arpack_logfile[512], vec_infile[256], vec_outfile[256];
} QudaEigParam;

/* All members are zero. */
QudaGaugeParam newQudaGaugeParam(void);
QudaInvertParam newQudaInvertParam(void);
QudaEigParam newQudaEigParam(void);

/* Takes the fat links and then the long ones, as quda_milc_interface.h lays them out. Both arrays
 * may go after the second call. */
void loadGaugeQuda(void* links, QudaGaugeParam* param);

/* The lowest modes of -D^2 with those links. It writes one parity of each vector, and the
 * eigenvalues as complex doubles. Later solves deflate with them. */
void eigensolveQuda(void** vectors, void* eigenvalues, QudaEigParam* param);

#ifdef __cplusplus
}
#endif

#endif
